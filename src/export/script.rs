//! Short scripts for the JavaScript API that give the page's numbers.

use serde::Serialize;
use serde_json::Value;

use crate::analysis::{EstimateOptions, Request};
use crate::lab::Scene;
use crate::series::Transform;
use crate::sparse::SparseRequest;
use crate::workspace::{DataFile, Item, Listing, Origin};

const FILES: &str = "import { readFileSync } from \"node:fs\";\n";

/// JSON is JavaScript, so users' text stays text. What is unset is left out.
pub fn literal(value: &impl Serialize) -> String {
    let mut json = serde_json::to_value(value).unwrap_or_default();
    if let Value::Object(fields) = &mut json {
        fields.retain(|_, field| !matches!(field, Value::Null | Value::Bool(false)));
    }
    json.to_string()
}

fn call(request: &Request, nearest: Option<usize>) -> String {
    let options = literal(&EstimateOptions::of(&request.framing, &request.settings, nearest));
    format!("const result = estimate(target, sources, {options});\nconsole.table(result.changes);\n")
}

impl DataFile {
    /// The name to save it under, if it never was a file: an example, or pasted cells.
    pub fn stand_in_name(&self) -> Option<String> {
        match self.origin {
            Origin::Example { .. } => Some(format!("Example data {}", self.id % 1000 + 1)),
            _ => (self.name == Self::PASTED).then(|| format!("{} {}", self.name, self.id % 1000)),
        }
    }
}

/// `nearest` is the source that T-1 takes unless one is named.
pub fn of_files(files: &[DataFile], listing: &Listing, request: &Request, nearest: Option<usize>) -> String {
    let pick = |item: &Item| {
        let Some(file) = files.iter().find(|file| file.id == item.id.0) else { return String::new() };
        let transform = if item.transform == Transform::default() {
            String::new()
        } else {
            format!(", {}", literal(&item.transform))
        };
        format!(
            "pick({}, {}{transform})",
            files.iter().take_while(|other| other.id != file.id).count(),
            literal(&item.entry.series.name)
        )
    };
    let read = |file: &DataFile| match (file.stand_in_name(), &file.origin) {
        (None, Origin::Read(options)) => format!(
            "  readTable(readFileSync({}), {}),\n",
            literal(&file.name),
            serde_json::to_string(options).unwrap_or_default()
        ),
        (name, _) => {
            format!("  readTable(readFileSync({})),\n", literal(&format!("{}.csv", name.unwrap_or_default())))
        }
    };
    format!(
        "{FILES}import {{ estimate, readTable }} from \"terrace\";\n\nconst tables = [\n{}];\n\
         const pick = (table, name, transform) => ({{ ...tables[table].series.find((series) => series.name === name), transform }});\n\
         const target = {};\nconst sources = [\n{}];\n\n{}",
        files.iter().map(read).collect::<String>(),
        listing.target().map(pick).unwrap_or_default(),
        listing.sources().map(|item| format!("  {},\n", pick(item))).collect::<String>(),
        call(request, nearest),
    )
}

pub fn of_scene(scene: &Scene, request: &Request, nearest: Option<usize>) -> String {
    let draw = format!(
        "const {{ target, sources, truth }} = simulate({}, {{ seed: {} }});",
        literal(&scene.scenario),
        scene.seed
    );
    format!("import {{ estimate, simulate }} from \"terrace\";\n\n{draw}\n{}", call(request, nearest))
}

/// `function` is `study` or `sparseStudy`.
pub fn of_study(function: &str, options: &Value) -> String {
    format!(
        "import {{ {function} }} from \"terrace\";\n\nconst result = {function}({options});\nconsole.dir(result, {{ depth: null }});\n"
    )
}

pub fn of_sparse(request: &SparseRequest) -> String {
    let (imports, data) = match &request.table {
        Some(table) => (
            FILES,
            format!(
                "{{ bytes: readFileSync({}), choices: {} }}",
                literal(&table.name),
                literal(&table.choices)
            ),
        ),
        None => {
            ("", format!("{{ design: {} }}", serde_json::to_string(&request.simulation).unwrap_or_default()))
        }
    };
    let fit = format!("const result = fitSparse({data}, {});", literal(&request.settings));
    format!(
        "{imports}import {{ fitSparse }} from \"terrace\";\n\n{fit}\nconsole.table([...result.support].map((j) => [result.names[j], result.coefficients[j]]));\n"
    )
}
