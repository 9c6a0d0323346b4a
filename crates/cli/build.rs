fn main() {
    // An optimised binary has the page inside it. Any other reads it when it is asked for.
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=../../dist");
    }

    // Lets the tests that need real files report as ignored where there are none.
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    println!("cargo::rerun-if-env-changed=STILLPOINT_CORPUS");
    if std::env::var_os("STILLPOINT_CORPUS").is_some_and(|path| !path.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
}
