"""The page as an installed program."""

import shutil
import tempfile
from pathlib import Path

from visit import ROOT, Visit, serve


def replace_version(site, old, new):
    (site / old).rename(site / new)
    for name in ("index.html", "offline.js"):
        (site / name).write_text((site / name).read_text().replace(old, new))


class Offline(Visit):
    def test_it_works_offline_and_a_new_version_replaces_the_old_and_keeps_the_work(self):
        site = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "target/web", site, dirs_exist_ok=True)
        [old] = [path.name for path in site.iterdir() if path.is_dir()]
        server, home = serve(site)
        tab = self.browse()
        tab.address = home

        def wait_until_kept(version):
            script = "async () => navigator.serviceWorker.controller && (await caches.keys()).join()"
            tab.until(lambda: tab.page.evaluate(script) == f"{home}{version}/", f"version {version} alone")

        tab.go("#v=1&preset=block").wait_for("Population 4")
        wait_until_kept(old)
        faults = self.context.new_cdp_session(tab.page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        self.assertLessEqual({fault["errorId"] for fault in faults}, {"in-incognito"})
        tab.click(500, 400)
        tab.until(lambda: any("recovery" in path for path in tab.stored()), "a recovery file")

        replace_version(site, old, "next")
        tab.page.reload()
        tab.wait_for("unsaved work")
        wait_until_kept("next")

        server.shutdown()
        server.server_close()
        tab.page.goto("about:blank")
        tab.go("index.html#v=1&preset=glider").wait_for("Population 5.*unsaved work")
        self.assertIn("/next/", tab.page.evaluate("document.scripts[0].src"))
        tab.press("Tab")
        tab.wait_for("Generation 100")
        tab.do("Restore")
        tab.wait_for(r"Generation 0\. Population 5")
