//! The `lifescope` command, and the web page's module.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    lifescope::cli::main()
}

/// The page starts by calling the library's export `openPage`. The library only has to be linked.
#[cfg(target_family = "wasm")]
fn main() {
    use lifescope as _;
}
