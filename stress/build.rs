//! Records the build's flags, for reports.

fn main() {
    let var = |name| std::env::var(name).unwrap_or_default();
    let version = std::process::Command::new(var("RUSTC")).arg("--version").output().expect("rustc runs").stdout;
    let (version, flags) = (String::from_utf8_lossy(&version), var("CARGO_ENCODED_RUSTFLAGS").replace('\x1f', " "));
    let build =
        format!("{} opt-level={} {} {} {flags}", var("PROFILE"), var("OPT_LEVEL"), var("TARGET"), version.trim());
    println!("cargo::rustc-env=SENTE_BUILD={}", build.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
