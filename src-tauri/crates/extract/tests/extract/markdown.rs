use mode_extract::reply_html;

fn html(reply: &str) -> String {
    reply_html(reply).replace('\n', "").replace("class=\"tag\" data-tag=", "")
}

#[test]
fn markdown_is_rendered_inside_and_round_tags() {
    assert_eq!(
        html("<day>\n### 一 <rq>1</rq>\n<enj>- **西湖** <id>7</id>\n- b</enj>\n</day>\n完"),
        "<section \"day\"><h3>一 <span \"rq\">1</span></h3><section \"enj\"><ul><li><strong>西湖</strong> \
         <span \"id\">7</span></li><li>b</li></ul></section></section><p>完</p>"
    );
    assert_eq!(html("**注意：**请带**“证件”**。"), "<p><strong>注意：</strong>请带<strong>“证件”</strong>。</p>");
    assert!(html("<prices>\n    | a |\n    |---|\n    | 1<br>2 |\n</prices>").contains("<td>1<br>2</td>"));
    assert_eq!(
        html("<lead><title>CTO</title></lead>"),
        "<section \"lead\"><p><span \"title\">CTO</span></p></section>"
    );
}

#[test]
fn a_reply_in_mid_stream_is_tidy() {
    for reply in ["a <rq>20", "a <rq>20<", "a <rq>20</", "a <rq>20</r"] {
        assert_eq!(html(reply), "<p>a <span \"rq\">20</span></p>");
    }
    assert_eq!(html("if x<y then rest"), "<p>if x&lt;y then rest</p>");
}

#[test]
fn tags_in_code_stay_as_written() {
    assert_eq!(
        html("`<id>`\n```x example-card\n<day>\n```"),
        "<p><code>&lt;id&gt;</code></p><pre><code>&lt;day&gt;</code></pre>"
    );
}

#[test]
fn the_models_html_is_text() {
    assert_eq!(html("<script>go()</script>"), "<p>&lt;script&gt;go()&lt;/script&gt;</p>");
    assert_eq!(html("a <img src=x onerror=go()>"), "<p>a &lt;img src=x onerror=go()&gt;</p>");
    assert_eq!(html("<day onclick=go() class=example-card>a</day>"), "<p><span \"day\">a</span></p>");
    assert_eq!(
        html("[a](javascript:go()) ![b](https://x.example/b.png)"),
        "<p>a <a href=\"https://x.example/b.png\">b</a></p>"
    );
}
