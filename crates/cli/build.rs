fn main() {
    // The page is embedded from here, so a rebuilt page needs a rebuilt binary.
    println!("cargo::rerun-if-changed=../../dist");

    // Lets the tests that need real files report as ignored where there are none.
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    println!("cargo::rerun-if-env-changed=STILLPOINT_CORPUS");
    if std::env::var_os("STILLPOINT_CORPUS").is_some_and(|path| !path.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
}
