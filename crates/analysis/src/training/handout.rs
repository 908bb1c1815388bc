//! A lesson as one page to print: a picture and the words of each step, and the answers last.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::report::page::{Block, Picture, Section, render};

/// One step of a lesson.
pub struct Sheet {
    pub caption: String,
    /// If the caption is a question.
    pub answer: Option<String>,
    pub png: Vec<u8>,
    /// The picture's width and height.
    pub size: [u32; 2],
}

pub fn handout(title: &str, sheets: Vec<Sheet>) -> String {
    let (mut steps, mut answers) = (Vec::new(), Vec::new());
    let count = sheets.len();
    for (number, Sheet { caption, answer, png, size: [width, height] }) in (1..).zip(sheets) {
        let svg = format!(
            r#"<svg viewBox="0 0 {width} {height}"><image width="{width}" height="{height}" href="data:image/png;base64,{}"/></svg>"#,
            BASE64_STANDARD.encode(png)
        );
        let kind = if answer.is_some() { "Question" } else { "Step" };
        steps.push(Block::Heading(format!("{kind} {number}")));
        steps.push(Block::Text(caption));
        steps.push(Block::Pictures(vec![Picture { caption: String::new(), svg }], Vec::new()));
        answers.extend(answer.map(|answer| Block::Text(format!("Question {number}. {answer}"))));
    }
    let sections = vec![
        Section { title: "The lesson", blocks: steps },
        Section { title: "Answers", blocks: answers },
    ];
    let note = "The pictures are of a simulation. They show how crowds tend to behave, and not what any one crowd did.";
    render(title, &format!("A lesson in {count} steps"), (vec![note.into()], true), sections)
}
