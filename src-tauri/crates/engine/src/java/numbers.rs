//! Numbers as Java prints them.

/// `Double.toString`: always with a fraction, and with an exponent from ten million up and below a thousandth.
pub(super) fn double(number: f64) -> String {
    let with_fraction = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    if number == 0.0 || (1e-3..1e7).contains(&number.abs()) {
        return with_fraction(&number.to_string());
    }
    let scientific = format!("{number:E}");
    match scientific.split_once('E') {
        Some((digits, exponent)) => format!("{}E{exponent}", with_fraction(digits)),
        None => scientific,
    }
}

/// `new BigDecimal(written).toString()`, for a JSON number. Every digit is kept.
pub(crate) fn big_decimal(written: &str) -> String {
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let Ok(exponent) = exponent.parse::<i16>() else { return written.into() };
    let (sign, mantissa) = mantissa.strip_prefix('-').map_or(("", mantissa), |digits| ("-", digits));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let digits = Some(all.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    let scale = fraction.len() as i64 - i64::from(exponent);
    let adjusted = digits.len() as i64 - 1 - scale;

    let pointed = |digits: &str, at: usize| match digits.split_at(at) {
        (whole, "") => format!("{sign}{whole}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    };
    match usize::try_from(scale) {
        Ok(scale) if adjusted >= -6 => {
            let padded = "0".repeat((scale + 1).saturating_sub(digits.len())) + digits;
            pointed(&padded, padded.len() - scale)
        }
        _ => format!("{}E{adjusted:+}", pointed(digits, 1)),
    }
}
