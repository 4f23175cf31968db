use mode_syntax::{Document, ErrorKind, MAX_DEPTH, MAX_ERRORS};

/// One mistake in a prompt gives one error, and the step after it is still found.
#[track_caller]
fn one_error(prompt: &str, kind: ErrorKind, covered: &str) {
    let document = Document::parse(format!(
        "<modes><mode name=\"m\"><step name=\"a\"><prompts>\n{prompt}\n</prompts></step><step name=\"b\"/></mode></modes>"
    ));
    let errors: Vec<_> = document.errors().iter().map(|error| (error.kind, document.slice(error.span))).collect();
    assert_eq!(errors, [(kind, covered)]);
    assert!(document.mode("m").unwrap().step("b").is_some());
}

#[test]
fn each_mistake_is_reported_once() {
    one_error("<prompt>x < 3</prompt>", ErrorKind::BareLessThan, "<");
    one_error("<prompt>a & b</prompt>", ErrorKind::BareAmpersand, "&");
    one_error("<prompt>a&nbsp;b</prompt>", ErrorKind::UnknownEntity, "&nbsp;");
    one_error("<prompt prefix=\"?a=1&b=2\"/>", ErrorKind::BareAmpersand, "&");
    one_error("<prompt prefix=\"like '%<day>%'\"/>", ErrorKind::BareLessThan, "<");
    one_error("<prompt prefix=\"<![CDATA[<a>]]>\"/>", ErrorKind::CDataInAttribute, "<![CDATA[<a>]]>");
    one_error("<prompt name=\"p role=\"user\">x</prompt>", ErrorKind::UnclosedQuote, "\"p");
    one_error("<prompt name=\"p>x</prompt>", ErrorKind::UnclosedQuote, "\"p");
    one_error("<prompt name=p>x</prompt>", ErrorKind::UnquotedValue, "p");
    one_error("<prompt name=“p”/>", ErrorKind::UnquotedValue, "“p”");
    one_error("<prompt name=\"say \"hi\" now\"/>", ErrorKind::MissingSpace, "hi");
    one_error("<prompt name=\"a\" name=\"b\"/>", ErrorKind::DuplicateAttribute, "name");
    one_error("<prompt name=\"p\"", ErrorKind::UnclosedTag, "<prompt name=\"p\"");
    one_error("<prompt>x", ErrorKind::UnclosedElement, "prompt");
    one_error("<prompt>x</promt>", ErrorKind::MisspeltEndTag { element: 4 }, "promt");
    one_error("<prompt/></prompt>", ErrorKind::StrayEndTag, "</prompt>");
    one_error("<prompt><![CDATA[ <day> </prompt>", ErrorKind::UnclosedSection, "<![CDATA[");
    one_error("<prompt>x<prompt>", ErrorKind::MissingSlash, "<prompt>");
    one_error(
        "<prompt><![CDATA[x</prompt></prompts><sql><![CDATA[y]]></sql><prompts>",
        ErrorKind::UnclosedSection,
        "<![CDATA[",
    );
    one_error("<!-- note\n<prompt/><!-- next -->", ErrorKind::UnclosedSection, "<!--");
    one_error("<!-- note", ErrorKind::UnclosedSection, "<!--");
    one_error("<!-- a -- b -->", ErrorKind::DoubleHyphenInComment, "--");
}

#[test]
fn white_space_before_the_declaration_is_an_error_but_the_file_is_read() {
    let document = Document::parse("\n<?xml version=\"1.0\"?><modes><mode name=\"m\"/></modes>");
    assert_eq!(document.errors().iter().map(|error| error.kind).collect::<Vec<_>>(), [ErrorKind::BeforeDeclaration]);
    assert!(document.mode("m").is_some());
}

#[test]
fn an_external_entity_is_never_resolved() {
    let document = Document::parse("<!DOCTYPE m [<!ENTITY x SYSTEM \"secret.txt\">]><m>&x;</m>");
    assert_eq!(document.errors()[0].kind, ErrorKind::UnknownEntity);
    assert_eq!(document.root().unwrap().text().as_str(), "&x;");
}

#[test]
fn reading_stops_at_the_limits() {
    let deep = Document::parse("<a>".repeat(100_000));
    assert_eq!((deep.elements().len(), deep.errors()[0].kind), (MAX_DEPTH, ErrorKind::TooDeep));
    let broken = Document::parse(format!("<a>{}", "< ".repeat(100_000)));
    assert_eq!(broken.errors().len(), MAX_ERRORS + 1);
}

#[test]
fn a_declaration_is_held_to_its_grammar() {
    let errors = |inside: &str| {
        let document = Document::parse(format!("<?xml {inside}?><modes/>"));
        document.errors().iter().map(|error| error.kind).collect::<Vec<_>>()
    };
    for good in ["version='1.0'", "version = \"1.1\"\n encoding='utf-8' standalone='no' "] {
        assert_eq!(errors(good), [], "{good}");
    }
    for bad in [
        "version='1.0'encoding='UTF-8'",
        "version='1.0' encoding='UTF-8'standalone='no'",
        "version='1.0' standalone='no' encoding='UTF-8'",
        "version='1.0' standalone='maybe'",
        "version='1.0' encoding=''",
        "version='1.0' encoding='UTF 8'",
        "version='1.0' version='1.0'",
        "encoding='UTF-8'",
    ] {
        assert_eq!(errors(bad), [ErrorKind::BadDeclaration], "{bad}");
    }
}
