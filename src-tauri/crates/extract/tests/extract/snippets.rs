use mode_extract::Snippet;

fn prepare(written: &str, filled: &str) -> (Snippet, Vec<String>) {
    let mut blocked = Vec::new();
    let snippet = Snippet::prepare(written, filled, &mut |_, reference| match reference {
        "css/site.css" => Some("@import 'more.css'; a { background: url('dot.png') } /* url(old.png) */".into()),
        "logo.png" | "css/dot.png" => Some("data:image/png;base64,AA".into()),
        _ => {
            blocked.push(reference.to_owned());
            None
        }
    });
    (snippet, blocked)
}

#[test]
fn local_files_are_put_in_and_the_rest_is_blocked() {
    let html = "<link rel=stylesheet href=css/site.css><link rel=preconnect href=//x.example><img src=logo.png>\
        <p style='background: url(https://x.example/a.png)'>";
    let (snippet, blocked) = prepare(html, html);
    assert_eq!(
        snippet.html,
        "<style> a { background: url(data:image/png;base64,AA) } </style><style></style>\
         <img src=\"data:image/png;base64,AA\"><p style=\"background: none\"></p>"
    );
    assert_eq!(blocked, ["css/more.css", "https://x.example/a.png"]);
}

#[test]
fn handlers_and_cards_are_found() {
    let html =
        "<div><div onclick=\"StreamChatBot.sendExample(this)\"> 去 <b>杭州</b>&amp; </div><a onClick=go()>x</a></div>";
    let (snippet, _) = prepare(html, html);
    assert_eq!(snippet.cards, ["去 杭州&"]);
    assert_eq!(&html[snippet.handlers[1].range()], "<a onClick=go()>");
    assert!(snippet.html.contains("data-studio-handler=\"1\""));
}

#[test]
fn a_value_adds_no_handler_and_no_script_address() {
    let written =
        "<a title=@x>a</a><a href=\"@x\">b</a><a href=\"javascript:f('@x')\">c</a><a href=\"javascript:f()\">d</a>";
    let filled = "<a title=t onclick=go()>a</a><a href=\" Java\nScript:go()\">b</a><a href=\"javascript:f('&#39;+go()')\">c</a>\
        <a href=\"javascript:f()\">d</a>";
    assert_eq!(prepare(written, filled).0.html, "<a title=\"t\">a</a><a>b</a><a>c</a><a href=\"javascript:f()\">d</a>");
}
