//! A credential that is cut short or arrives in pieces is still masked.

use mode_engine::secrets::{MaskedStream, Secrets};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn knowing(value: &str) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.add("token", value);
    secrets
}

#[test]
fn most_of_a_credential_is_masked_and_restored_as_it_was_cut() {
    let value = "0123456789abcdefghijklmnopqrstuvwxyzABCD";
    let (secrets, quoted) = (knowing(value), format!("Cannot convert “{}” to int", &value[..30]));
    assert_eq!(secrets.mask(&quoted), "Cannot convert “[secret:token:30]” to int");
    assert_eq!(secrets.restore(&secrets.mask(&quoted)), quoted);
    assert_eq!(secrets.mask(&format!("{value} 0123456789")), "[secret:token] 0123456789");
}

#[test]
fn a_stream_masks_a_credential_in_any_spelling_wherever_it_is_split() {
    let secrets = knowing("abcd+efgh/ijkl=");
    for (spelt, mask) in
        [("abcd+efgh/ijkl=", "token"), ("abcd%2Befgh%2Fijkl%3D", "token:url"), (r"abcd+efgh\/ijkl=", "token:slash")]
    {
        let text = format!("see {spelt} and 50%");
        for at in 0..text.len() {
            let mut stream = MaskedStream::default();
            let pieces = [&text[..at], &text[at..]].map(|piece| stream.push(&secrets, Secrets::mask, piece));
            assert_eq!(pieces.concat() + &stream.finish(), format!("see [secret:{mask}] and 50%"));
        }
    }
}

#[test]
fn a_digest_or_a_cut_that_one_copy_restores_is_masked_again_by_another() {
    let secrets = knowing("0123456789abcdefghijklmnopqrstuvwxyzABCD");
    let earlier_turn = "signed [secret:token:md5], shown as [secret:token:8]";
    let restored = secrets.clone().restore(earlier_turn);
    assert!(restored.ends_with("shown as 01234567"), "{restored}");
    assert_eq!(secrets.mask(&restored), earlier_turn);
}

#[test]
fn a_guid_that_comes_back_in_capitals_is_masked_and_restored_so() {
    let secrets = knowing("3f2b8c1e-7a4d-4e59-9B06-5d1c2a8e4f70");
    let echoes = "3F2B8C1E-7A4D-4E59-9B06-5D1C2A8E4F70 3f2b8c1e-7a4d-4e59-9b06-5d1c2a8e4f70";
    assert_eq!(secrets.mask(echoes), "[secret:token:upper] [secret:token:lower]");
    assert_eq!(secrets.restore(&secrets.mask(echoes)), echoes);
    for at in 0..echoes.len() {
        let mut stream = MaskedStream::default();
        let pieces = [&echoes[..at], &echoes[at..]].map(|piece| stream.push(&secrets, Secrets::mask, piece));
        assert_eq!(pieces.concat() + &stream.finish(), secrets.mask(echoes));
    }
    assert_eq!(knowing("Summer").mask("Summer is summer"), "[secret:token] is summer");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The few letters make a value's end look like its beginning, and the last echo may be cut short.
    #[test]
    fn a_stream_in_small_pieces_gives_what_masking_the_whole_text_gives(
        value in "[ab1]{8,48}|[a-zA-Z0-9+/]{8,48}",
        between in "[ ，]{0,2}",
        last_echo in any::<prop::sample::Index>(),
        piece_length in 1..9_usize,
    ) {
        let secrets = knowing(&value);
        let text = format!("看 {value}{between}{value} {}", &value[..=last_echo.index(value.len())]);
        let (mut stream, characters) = (MaskedStream::default(), Vec::from_iter(text.chars()));
        let pieces = characters.chunks(piece_length).map(String::from_iter);
        let passed: String = pieces.map(|piece| stream.push(&secrets, Secrets::mask, &piece)).collect();
        prop_assert_eq!(passed + &stream.finish(), secrets.mask(&text));
    }
}
