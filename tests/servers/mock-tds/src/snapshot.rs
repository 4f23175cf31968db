//! What a snapshot asks about the table `dbo.GUEST`. The rows are made up, and come from no real server.

use mssql_mock_tds::{ColumnDefinition, ColumnValue, QueryRegistry, QueryResponse, Row, SqlDataType};

/// A column is an `int` if its first cell is a number. `|` parts the cells. The mock has no NULL for a text.
fn answer(columns: &str, rows: &[&str]) -> QueryResponse {
    let cell = |text: &str| match text.parse() {
        Ok(number) => ColumnValue::Int(number),
        Err(_) => ColumnValue::NVarChar(text.into()),
    };
    let kind = |text: &str| if text.parse::<i32>().is_ok() { SqlDataType::Int } else { SqlDataType::NVarChar };
    let columns = columns.split('|').zip(rows[0].split('|'));
    QueryResponse::new(
        columns.map(|(name, first)| ColumnDefinition::new(name, kind(first))).collect(),
        rows.iter().map(|row| Row::new(row.split('|').map(cell).collect())).collect(),
    )
}

pub fn register(answers: &mut QueryRegistry) {
    let columns = [
        "dbo|GUEST|0|ID|int|1|1||",
        "dbo|GUEST|0|NAME|nvarchar(20)|1|0|(N'无名')|Chinese_PRC_CS_AS",
        "dbo|GUEST|0|NOTE|nvarchar(max)|0|0||Chinese_PRC_CS_AS",
        "dbo|GUEST|0|USR_PWD|varchar(64)|0|0||Chinese_PRC_CS_AS",
        "dbo|GUEST|0|VISITS|int|1|0|((1))|",
        "dbo|GUEST|0|PHOTO|image|0|0||",
    ];
    // The mock knows a request only by a part that is in capitals.
    answers.register("LTRIM(STR(", answer("a|b|c|d|e|f|g|h|i", &columns));
    answers.register("OBJECT_ID(@P1) AND", answer("a|b|c|d", &["PK_GUEST|1|1|ID", "IX_NAME|0|1|NAME"]));
    answers.register("SELECT COUNT(*) FROM (SELECT TOP", answer("a", &["2"]));
    let guests = ["7|张三|it's ␊\r\nGO\n\\\n|hunter2-secret|3", "9|Li Si|||1"];
    for text in ["[GUEST] ORDER BY [ID]", "GUEST WITH (NOLOCK)"] {
        answers.register(text, answer("ID|NAME|NOTE|USR_PWD|VISITS", &guests));
    }
}
