fn main() {
    // Script runs on the main thread, which Windows gives only 1 MB of stack. This matches `STACK_BYTES`.
    match std::env::var("TARGET").unwrap_or_default() {
        target if target.ends_with("windows-msvc") => println!("cargo::rustc-link-arg-bins=/STACK:8388608"),
        target if target.contains("windows") => println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
