//! Search terms. Chinese has no spaces, so it is taken in overlapping pairs of characters.

const FILLERS_ZH: &str = "请问 为什么 是什么 什么样 怎么样 怎么办 能不能 可不可以 是不是 有没有 如何 怎么 怎样 什么 哪些 哪个 哪里 多少 是否 可以 \
    多久 几天 几点 几个 时候 一下 分别 区别 对比 我们 的 了 吗 呢 吧 是 我 你 它 和 与 在 有 会 能 要 请 都 把";
const FILLERS_EN: &str = "a an and are as at be by can could do does for from has have how i if in is it its me my of on or \
    please should that the this to was what when where which who why will with would you your";

pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}')
}

/// The ASCII form of a full-width letter, digit or sign.
pub fn narrow(c: char) -> char {
    if ('！'..='～').contains(&c) { char::from((c as u32 - 0xFEE0) as u8) } else { c }
}

/// Words in lower case, and unbroken runs of ideographs.
fn runs(text: &str) -> Vec<String> {
    let chars: Vec<_> = text.to_lowercase().chars().map(narrow).collect();
    let class = |c: &char| (c.is_alphanumeric(), is_ideograph(*c));
    let runs = chars.chunk_by(|left, right| class(left) == class(right));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// The terms of one run: the word itself, or its pairs.
pub fn run_terms(run: &str) -> Vec<String> {
    let chars: Vec<_> = run.chars().collect();
    if chars.len() < 2 || !is_ideograph(chars[0]) {
        vec![run.into()]
    } else {
        chars.windows(2).map(String::from_iter).collect()
    }
}

pub fn terms(text: &str) -> Vec<String> {
    runs(text).iter().flat_map(|run| run_terms(run)).collect()
}

/// A query's runs, without the words that only make it a question. A character left on its own says too little,
/// unless it is all there is.
pub fn query_runs(query: &str) -> Vec<String> {
    let (long, short): (Vec<_>, Vec<_>) = FILLERS_ZH.split_whitespace().partition(|filler| filler.chars().count() > 1);
    let bare = long.iter().fold(query.to_owned(), |text, filler| text.replace(filler, " "));
    let mut found = runs(&bare);
    found.retain(|run| !FILLERS_EN.split_whitespace().any(|filler| filler == run) && !short.contains(&run.as_str()));
    if found.iter().any(|run| run.chars().count() > 1) {
        found.retain(|run| run.chars().count() > 1 || !run.starts_with(is_ideograph));
    }
    found
}

/// One-character words such as 的. They also occur inside real words, so they are kept but given no weight.
pub fn is_particle(c: char) -> bool {
    FILLERS_ZH.split_whitespace().any(|filler| filler.len() == c.len_utf8() && filler.starts_with(c))
}

/// The share of a text's terms that also occur in another.
pub(crate) fn overlap(text: &str, other: &str) -> f64 {
    let (own, theirs) = (terms(text), terms(other).into_iter().collect::<std::collections::HashSet<_>>());
    own.iter().filter(|term| theirs.contains(*term)).count() as f64 / own.len().max(1) as f64
}
