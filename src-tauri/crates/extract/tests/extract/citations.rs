use mode_extract::citations;

fn sentences(answer: &str) -> Vec<(&str, bool)> {
    citations(answer, 3).sentences.iter().map(|sentence| (&answer[sentence.span.range()], sentence.cited)).collect()
}

#[test]
fn numbers_out_of_range_are_flagged() {
    let found = citations("甲[1][3]。乙【0】[2, 4]。`a[1]` 与 [2026]。", 3);
    let numbers: Vec<_> = found.citations.iter().map(|citation| (citation.number, citation.valid)).collect();
    assert_eq!(numbers, [(1, true), (3, true), (0, false), (2, true), (4, false)]);
    assert_eq!(found.coverage, 2.0 / 3.0);
}

#[test]
fn chinese_sentences() {
    assert_eq!(
        sentences("## 年假\n满一年有 5.5 天。[1][2]可以顺延吗？不可以[9]！"),
        [("满一年有 5.5 天。[1][2]", true), ("可以顺延吗？", false), ("不可以[9]！", false),]
    );
}

#[test]
fn english_sentences() {
    assert_eq!(
        sentences("Dr. Li uses v2.1, e.g. at work [1]. It is fast. [2] Ask us.\n\n1. Restart it\n\n```\nx[1].\n```"),
        [
            ("Dr. Li uses v2.1, e.g. at work [1].", true),
            ("It is fast. [2]", true),
            ("Ask us.", false),
            ("1. Restart it", false),
        ]
    );
    assert_eq!(citations("", 3).coverage, 0.0);
}
