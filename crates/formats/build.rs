fn main() {
    // `cargo install --git` does not read .cargo/config.toml, and ufbx is then built on the C library.
    println!("cargo::rustc-check-cfg=cfg(ufbx_on_libc)");
    println!("cargo::rerun-if-env-changed=CFLAGS");
    if !std::env::var("CFLAGS").is_ok_and(|flags| flags.contains("UFBX_NO_LIBC")) {
        println!("cargo::rustc-cfg=ufbx_on_libc");
    }
}
