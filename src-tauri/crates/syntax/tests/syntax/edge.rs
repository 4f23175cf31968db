use mode_syntax::edge::{FileFormat, Offsets, Position, Unencodable, decode, encode};
use proptest::prelude::*;

const TEXT: &str = "<modes>\n<mode name=\"行程\" description=\"规划一次旅行\"/>\n</modes>\n";

#[test]
fn every_format_reads_back_as_the_same_text() {
    for (encoding, bom) in [("UTF-8", false), ("UTF-8", true), ("UTF-16LE", true), ("UTF-16BE", true), ("GBK", false)] {
        for crlf in [false, true] {
            let format = FileFormat { encoding, bom, crlf };
            let decoded = decode(encode(TEXT, format).unwrap()).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.format), (TEXT, format));
        }
    }
}

#[test]
fn a_character_outside_the_encoding_is_named() {
    let gbk = FileFormat { encoding: "GBK", bom: false, crlf: true };
    assert_eq!(encode("a\n😀", gbk), Err(Unencodable { character: '😀', offset: 2 }));
}

#[test]
fn damaged_bytes_are_refused_rather_than_replaced() {
    assert_eq!(decode(*b"\xEF\xBB\xBFa\xFF").unwrap_err().code, "bad-encoding");
}

#[test]
fn a_position_past_the_line_stays_on_it() {
    assert_eq!(Offsets::new("中😀\nb").from_utf16_position(Position { line: 0, column: 99 }), 7);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn offsets_agree_with_utf16(text in "[a中😀é\n]{0,24}") {
        let offsets = Offsets::new(&text);
        for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let wide = text[..at].encode_utf16().count();
            prop_assert_eq!((offsets.to_utf16(at), offsets.from_utf16(wide)), (wide, at));
        }
    }
}

fn declaring(label: &str, text: &str) -> String {
    format!("<?xml version=\"1.0\" encoding='{label}'?>\n<modes><!--{text}--></modes>")
}

#[test]
fn a_declaration_that_fits_the_bytes_is_believed() {
    // The first two are valid UTF-8 as well.
    for (label, encoding, text) in
        [("GBK", "GBK", "plain"), ("gb2312", "GBK", "签证"), ("Big5", "Big5", "簽證"), ("latin1", "windows-1252", "é")]
    {
        let (text, format) = (declaring(label, text), FileFormat { encoding, ..FileFormat::default() });
        let decoded = decode(encode(&text, format).unwrap()).unwrap();
        assert_eq!((&decoded.text, decoded.format, format.misdeclared(&text)), (&text, format, None));
    }
}

#[test]
fn a_declaration_that_does_not_fit_is_not() {
    // In UTF-8, the first is valid GBK as well.
    for (label, encoding, text) in
        [("GBK", "UTF-8", "行程"), ("latin1", "UTF-8", "é"), ("UTF-16", "UTF-8", "a"), ("UTF-8", "GBK", "规划一次旅行")]
    {
        let format = FileFormat { encoding, ..FileFormat::default() };
        let decoded = decode(encode(&declaring(label, text), format).unwrap()).unwrap();
        assert_eq!((&decoded.text, decoded.format), (&declaring(label, text), format));
        assert_eq!(format.declaring(&decoded.text), declaring(encoding, text));
    }
}
