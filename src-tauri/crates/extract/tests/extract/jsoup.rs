//! Against real jsoup: Debian's libjsoup-java, or the jar that `JSOUP_JAR` names.

use crate::{repository, rules, texts};
use mode_extract::{Rule, TagTree};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

/// Compiles the classes, and gives jsoup's answer to each question about its reply.
fn ask(classes: &[(String, String)], questions: &[(String, String)]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let jar = std::env::var_os("JSOUP_JAR").unwrap_or("/usr/share/java/jsoup.jar".into());
    let class_path = std::env::join_paths([jar, ".".into()]).unwrap();
    let run = |command: &mut Command| {
        let output = command.current_dir(&folder).env("CLASSPATH", &class_path).output().expect("a JDK is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let mut javac = Command::new("javac");
    for (name, source) in classes.iter().chain([&("Oracle".into(), include_str!("Oracle.java").into())]) {
        fs::write(folder.path().join(format!("{name}.java")), source).unwrap();
        javac.arg(format!("{name}.java"));
    }
    run(javac.args(["-encoding", "UTF-8"]));
    let input = folder.path().join("input");
    fs::write(
        &input,
        questions.iter().map(|(question, reply)| format!("{question}\x01{reply}\x01")).collect::<String>(),
    )
    .unwrap();
    let answers = run(Command::new("java").arg("Oracle").stdin(fs::File::open(input).unwrap()));
    let answers: Vec<_> = answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.len(), questions.len());
    answers
}

fn agree(questions: &[(String, String)]) {
    let mut differences = Vec::new();
    for ((selector, reply), expected) in questions.iter().zip(ask(&[], questions)) {
        let ours = json!(texts(reply, selector));
        if ours != expected {
            differences.push(format!("{reply:?} {selector}: ours {ours}, jsoup's {expected}"));
        }
    }
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(25)].join("\n")
    );
}

fn soups(pieces: &'static str, count: usize) -> Vec<String> {
    let soup = prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 1..12);
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| soup.new_tree(&mut runner).unwrap().current().concat()).collect()
}

#[test]
fn random_replies_give_jsoups_text() {
    // Inline HTML tags follow a space, because Debian's 1.15.3 puts none between a block and them as 1.17.2 does.
    let custom = "<day>|<day>|</day>|</day>|<ID>|</id>|<id/>|a|西| |\n|\u{a0}|\u{200b}|<br>|";
    let families = [
        "<day|<id|</id|</day| n=1| n|='|'|\"|=|/|>|<|</|<!--|-->|--!>|<![CDATA[|]]>|<?|<!|&|&amp|&lt;|&notit;|&reg|&#x5317|&#150;|;",
        "<p>|</p>|<div>|</div>|<div/>|<ul>|</ul>|<li>|<h1>|</h2>|<pre>|</pre>|<hr>|<address>|</address>|<main>|</main>|<search>|</search>|<dialog>|<dd>|<form>|</form>",
        " <b>|</b>| <i>|</i>| <a>|</a>| <code>|</code>| <span>|</span>|<p>|</p>",
        "<table>|</table>|<tr>|</tr>|<td>|</td>|<th>|<tbody>|<caption>|<col>",
        "<title>|</title>|<title/>| <textarea>|</textarea>|<style>|</style>|<script>|</script>| <source>|</source>|<link>| <image>| <command>|<meta>| <input>|<body>|<head>",
        " <select>|</select>| <option>|</option>| <summary>|</summary>| <label>| <button>|</button>| <time>| <data>|<menu>|<details>",
    ];
    let replies = families.iter().flat_map(|family| soups(format!("{custom}{family}").leak(), 1500));
    let questions =
        replies.flat_map(|reply| ["day, id", "day > id"].map(|selector| (selector.to_owned(), reply.clone())));
    agree(&questions.collect::<Vec<_>>());
}

#[test]
fn selectors_match_what_jsoups_do() {
    let reply = "<gn id=g class='A b'>Trip</gn><day n=1 Kind=' Free '><rq>1</rq><enj>West  Lake <id>101</id><num>2</num>\
        <id>205</id></enj></day><day n=12 url='a?x=1&reg=2&amp;y'><rq> </rq><x:y>ns</x:y></day><day><enj>rest</enj></day>";
    let selectors = "*;#g;.a;gn.b;day[n=1];[kind=free];[n!=1];[n^=1];[n$='2'];[url*=&reg=2&y];[n~=^\\d\\d$];[^k];day>rq;\
        day  enj > id;rq+enj;gn ~ day;id ~ id;id, rq , gn;> html;day:eq(1);day:lt(2);day:gt(1);id:first-of-type;\
        id:last-of-type;:last-child;enj:only-child;num:only-of-type;day:nth-child(2n);day:nth-of-type(odd);\
        day:nth-last-child(1);day:nth-child(n+3);day:nth-last-of-type(-1n+2);day:has(id);day:has(> rq);day:not([n]);\
        day:not(:has(num)) rq;enj:contains(west lake);day:containsOwn(rest);enj:containsOwn(REST);id:matches(^2\\d+);\
        enj:matchesOwn((?i)^west);enj:containsWholeText(West  L);:root;x|y;*|y;body > *";
    agree(&selectors.split(';').map(|selector| (selector.to_owned(), reply.to_owned())).collect::<Vec<_>>());
}

#[test]
fn generated_java_gives_the_same_rows() {
    let mut cases =
        vec![("all-types".to_owned(), toml::from_str(rules::RULE).unwrap(), vec![rules::REPLY.into(), "<day>".into()])];
    for example in ["travel", "crm-lead"] {
        let folder = repository().join("modes").join(example);
        let settings: toml::Table = fs::read_to_string(folder.join("studio.toml")).unwrap().parse().unwrap();
        let files = ["replies", "samples"].into_iter().flat_map(|name| fs::read_dir(folder.join(name)).unwrap());
        let samples: Vec<_> = files.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
        for (name, rule) in settings["extract"].as_table().unwrap() {
            cases.push((format!("{example}-{name}"), rule.clone().try_into::<Rule>().unwrap(), samples.clone()));
        }
    }
    let (mut classes, mut questions, mut ours) = (Vec::new(), Vec::new(), Vec::new());
    for (name, rule, replies) in &cases {
        classes.push((Rule::java_class(name), rule.to_java(name).unwrap()));
        for reply in replies {
            questions.push((Rule::java_class(name), reply.clone()));
            ours.push(rule.apply(&TagTree::parse(reply).unwrap()).unwrap().to_json());
        }
    }
    assert!(ours.len() >= 6 && ours.iter().all(|rows| rows[0].is_object()));
    assert_eq!(ask(&classes, &questions), ours);
}
