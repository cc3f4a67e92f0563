#![no_main]

use xilab_models::{Model, Options, Query, explain, parse_xi};

// A model that is accepted must also work: the engines, the checker and the explanation agree.
libfuzzer_sys::fuzz_target!(|text: &str| {
    match Model::from_yaml(text, "fuzz") {
        Err(error) => assert!(error.line >= 1),
        Ok(model) => {
            let tests = parse_xi("(w,x,1).(r,y,0).(r,x,2)\n(w,y,1).(r,x,0).(w,x,2)", "T");
            let query = Query::from(tests.unwrap().remove(0));
            explain(&query, &model, &Options::default()).unwrap().to_string();
        }
    }
});
