//! A report as one HTML file, with nothing outside it.

const STYLE: &str = "body{max-width:46rem;margin:2rem auto;padding:0 1rem;color:#1b1f24;font:15px/1.5 system-ui,sans-serif}\
h1{font:600 1.7rem/1.25 Charter,Georgia,serif}h2{margin:2rem 0 .4rem;font-size:1.05rem;break-after:avoid}\
figure{margin:1.5rem 0}figure,tr{break-inside:avoid}svg{max-width:100%;height:auto}\
table{width:100%;border-collapse:collapse;font-size:.8rem;font-variant-numeric:tabular-nums}\
th,td{padding:.25rem .4rem;border-bottom:1px solid #d5d9de;text-align:right}tr>:first-child{padding-left:0;text-align:left}\
@page{margin:18mm}@media print{body{margin:0;font-size:11pt}}";

/// All text is escaped on its way in.
pub struct Document(String);

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl Document {
    pub fn new(answer: &str) -> Self {
        let answer = escaped(answer);
        let head =
            r#"<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#;
        let policy = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;
        Self(format!(
            "<!doctype html>\n<html lang=\"en\">{head}{policy}<title>{answer}</title><style>{STYLE}</style>\n<main><h1>{answer}</h1>\n"
        ))
    }

    /// `svg` must come from a chart, which escapes its own text.
    pub fn figure(&mut self, label: &str, svg: &str) {
        self.0 += &format!("<figure role=\"img\" aria-label=\"{}\">{svg}</figure>\n", escaped(label));
    }

    /// The first row is the header.
    pub fn table(&mut self, heading: &str, rows: &[Vec<String>]) {
        let [header, body @ ..] = rows else { return };
        let row = |tag: &str, cells: &Vec<String>| {
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))).collect::<String>()
            )
        };
        let body: String = body.iter().map(|cells| row("td", cells)).collect();
        self.0 += &format!(
            "<h2>{}</h2><table><thead>{}</thead><tbody>{body}</tbody></table>\n",
            escaped(heading),
            row("th", header)
        );
    }

    pub fn section(&mut self, heading: &str, paragraphs: &[String]) {
        self.0 += &format!(
            "<h2>{}</h2>{}\n",
            escaped(heading),
            paragraphs.iter().map(|text| format!("<p>{}</p>", escaped(text))).collect::<String>()
        );
    }

    pub fn finish(self) -> String {
        self.0 + "</main></html>\n"
    }
}
