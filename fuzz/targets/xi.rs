#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| xilab_fuzz::read(xilab_models::Format::Xi, text));
