fn main() {
    // The page is embedded from here, so a rebuilt page needs a rebuilt binary.
    println!("cargo::rerun-if-changed=../../dist");
}
