//! A credential that is cut short or arrives in pieces is still masked.

use mode_engine::secrets::{MaskedStream, Secrets};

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
