//! Any text as a query in each dialect, and as a `complete` test: it is answered or refused.
#![no_main]

use mode_engine::{Binding, Chat, SqlRequest};
use mode_sql::{Dialect, evaluate_condition, inspect, parameters};
use mode_world::database::{RunDatabase, SampleData};
use std::sync::LazyLock;
use std::time::Duration;

static SAMPLES: LazyLock<[SampleData; 3]> = LazyLock::new(|| {
    let data = [concat!(env!("CARGO_MANIFEST_DIR"), "/../../modes/travel-desk/data").into()];
    [Dialect::SqlServer, Dialect::MySql, Dialect::PostgreSql].map(|dialect| SampleData::load(&data, dialect).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(evaluate_condition(text, &|name| Some(name.into())));
    for sample in SAMPLES.iter() {
        let dialect = sample.dialect();
        if let Err((span, _)) = inspect(text, dialect) {
            assert!(text.get(span.range()).is_some());
        }
        let bind = |used: mode_sql::Parameter| Binding { span: used.span, name: used.name, value: "2".into() };
        let bindings = parameters(text, dialect).into_iter().map(bind).collect();
        let database = RunDatabase::new(sample.clone(), None).with_time_limit(Duration::from_millis(50));
        database.query(
            &SqlRequest { name: "q".into(), text: text.into(), dialect, bindings },
            &Chat::default(),
            &Default::default(),
        );
    }
});
