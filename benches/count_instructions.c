// A plugin for QEMU 7, which prints how many instructions a program with one thread has run.
// Debian has no package with QEMU's header, so the few functions are declared here.

#include <inttypes.h>
#include <stdio.h>

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*on_translation)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*on_run)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*on_exit)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const void *block);

int qemu_plugin_version = 1;
static uint64_t total;

static void add(unsigned processor, void *instructions) { total += (size_t)instructions; }

static void watch(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, add, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void print(uint64_t id, void *unused) {
    printf("%" PRIu64 "\n", total);
    fflush(stdout);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch);
    qemu_plugin_register_atexit_cb(id, print, NULL);
    return 0;
}
