mod checks;
mod citations;
mod json;
mod jsoup;
mod markdown;
mod pitfalls;
mod properties;
mod rules;
mod shapes;
mod snippets;
mod tags;

use mode_extract::TagTree;

fn texts(reply: &str, selector: &str) -> Vec<String> {
    TagTree::parse(reply).unwrap().select(selector).unwrap().into_iter().map(|element| element.text()).collect()
}

fn repository() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}
