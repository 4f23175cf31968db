//! Times `parse`, `select` and `text` on a 1 MB reply, here and in warm jsoup, and checks that both read the same.
//!
//!     cargo run --release --workspace --example bench-tags

use mode_extract::TagTree;
use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SELECTORS: [&str; 3] = ["day", "day rq", "day > enj id"];
const WARM_UP: usize = 200;
const ROUNDS: usize = 101;

fn reply() -> String {
    let mut reply = String::from("好的，行程如下。\n\n<gn>江南游学</gn>\n");
    for day in 1.. {
        let (first, second) = (100 + day % 900, 200 + day % 700);
        write!(
            reply,
            "<day>\n### 第 {day} 天 <rq>2026-12-20</rq> <cid>3</cid>\n<enj>\n\
             - 09:00 **西湖** 沿苏堤漫步，讲解三潭印月 <id>{first}</id><num>22</num>\n\
             - 12:00 午餐 &amp; 休息 (lunch near the lake) <id>{second}</id><num>22</num>\n\
             </enj>\n<sersday>{first},{second}</sersday>\n</day>\n"
        )
        .expect("a string grows");
        if reply.len() >= 1 << 20 {
            break;
        }
    }
    reply + "<prices>| 门票 | ¥45 |</prices>"
}

fn extract(reply: &str) -> Vec<String> {
    let tree = TagTree::parse(reply).expect("a reply within the limits");
    let matches = SELECTORS.iter().flat_map(|selector| tree.select(selector).expect("a valid selector"));
    matches.map(|element| element.text()).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reply = reply();
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(extract(&reply));
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..WARM_UP + ROUNDS).map(time).collect::<Vec<_>>().split_off(WARM_UP);
    times.sort_by(f64::total_cmp);
    let ours = times[ROUNDS / 2];

    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, &reply)?;
    let jar = std::env::var("JSOUP_JAR").unwrap_or("/usr/share/java/jsoup.jar".into());
    let java = Command::new("java")
        .args(["-cp", &jar, concat!(env!("CARGO_MANIFEST_DIR"), "/../../../bench/tags/Jsoup1Mb.java")])
        .arg(file.path())
        .args([WARM_UP, ROUNDS].map(|count| count.to_string()))
        .args(SELECTORS)
        .output()?;
    let output = String::from_utf8(java.stdout)?;
    let (median, texts) = output.split_once('\n').ok_or_else(|| String::from_utf8_lossy(&java.stderr).into_owned())?;
    if texts != extract(&reply).join("\n") {
        return Err("jsoup read other texts".into());
    }
    let theirs: f64 = median.parse()?;
    println!("{} bytes, {} matches, median of {ROUNDS} after {WARM_UP}", reply.len(), texts.lines().count());
    println!("Mode Studio {ours:.2} ms, jsoup {theirs:.2} ms: {:.2} times as fast", theirs / ours);
    Ok(())
}
