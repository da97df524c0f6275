//! The `lifescope` command.

fn main() -> std::process::ExitCode {
    lifescope::cli::main()
}
