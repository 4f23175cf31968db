use super::{Bench, Played};
use mode_engine::Origin;

async fn run(body: &str) -> Played {
    let settings = "params.city = '杭州'\nactions.before.script = 'a.js'\n[[replies]]\nkind = 'action'\ntext = 'asked'\n\
        [[apis]]\nname = 'web'\nscript = 'web.js'";
    let web = "function main({ args, method }) { return args.query ? { method, found: args.query } : { status: 503, body: '' }; }";
    let script = format!("async function main(call) {{\n{body}\n}}");
    Bench::new(settings, &[("a.js", &script), ("web.js", web), ("t.txt", "<{{x}}>")]).say("{{city}}").await
}

#[tokio::test]
async fn a_script_reaches_the_turn_through_steps() {
    let turn = run("console.log('seen', { n: 1 });
        return [call.params.city, studio.value('EWA.DATE.YEAR'), studio.text(call.question), await studio.ask({ message: 'q' }),
            studio.query({ name: 'double', args: { n: 21 } })[0].TWICE, studio.tool({ name: 'web', args: { query: 'a' } }),
            studio.tool({ name: 'web', args: { query: '' } }), studio.insert({ table: 'T', row: { a: 1 } })].join(' ');")
    .await;
    assert_eq!(
        turn.prompt(),
        r#"杭州 2026 {{city}} asked 42 {"method":"GET","found":"a"} {"RST":false,"HTTP_CODE":503} 1"#
    );
    assert_eq!(turn.notes("log")[0].title.en, r#"seen {"n":1}"#);
}

#[tokio::test]
async fn a_returned_template_keeps_its_origins() {
    let turn = run("return studio.template('t.txt', { with: { x: call.question } });").await;
    assert_eq!(turn.prompt(), "<{{city}}>");
    assert!(matches!(&turn.traced().0[1].origin, Origin::Slot { name, .. } if name == "x"));
}

#[tokio::test]
async fn the_clock_and_chance_are_the_runs() {
    let dates = "const d = new Date(); d.setDate(d.getDate() + 16);
        return [new Date().toISOString(), Date.now(), d, new Date(2026, 0, 1).toISOString(), new Date('2026-01-01 08:00').getTime()].join(' ');";
    assert_eq!(
        run(dates).await.prompt(),
        "2026-06-14T17:05:09.000Z 1781456709000 2026-07-01 01:05:09 2025-12-31T16:00:00.000Z 1767225600000"
    );
    let chance = "return `${Math.random()} ${Math.random() !== Math.random()}`;";
    let first = run(chance).await.prompt();
    assert!(first.starts_with("0.") && first.ends_with("true"));
    assert_eq!(first, run(chance).await.prompt());
}

#[tokio::test]
async fn a_script_has_no_way_out() {
    let globals =
        "return [typeof require, typeof fetch, typeof std, typeof os, typeof process, typeof setTimeout].join();";
    assert_eq!(run(globals).await.prompt(), ["undefined"; 6].join(","));
    assert!(run("return await import('./web.js');").await.error().starts_with("script-failed"));
}

#[tokio::test]
async fn a_script_that_goes_wrong_is_stopped_with_its_cause() {
    for (body, cause) in [
        ("\nreturn nope.x;", "nope is not defined at main (a.js:3"),
        ("return (;", "a.js:2"),
        ("studio.ask({ mesage: 'q' });", "unknown field `mesage`"),
        ("try { studio.query({ name: 'nope' }); } catch {} return 'hidden';", "nope"),
        ("return (function f() { return f() + 1; })();", "stack"),
        ("const all = []; for (;;) all.push(new ArrayBuffer(8e6));", "out of memory"),
        ("for (;;) try { for (;;); } catch {}", "script-timeout"),
        ("/(a+)+$/.test('a'.repeat(60) + '!');", "script-timeout"),
        ("await new Promise(() => {});", "never settled"),
    ] {
        let error = run(body).await.error();
        assert!(error.contains(cause), "{body}: {error}");
    }
}
