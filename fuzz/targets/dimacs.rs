#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = xilab_reductions::Dimacs::read(bytes, "fuzz");
});
