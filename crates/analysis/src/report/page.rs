//! The parts that a report is made of, and turning them into HTML.

use minijinja::{Environment, Value, context};

const TEMPLATE: &str = throng_assets::REPORT_PAGE;

/// All text in a page is escaped as it is rendered. Only a picture's SVG is markup.
pub(crate) struct Section {
    pub title: &'static str,
    pub blocks: Vec<Block>,
}

pub(crate) enum Block {
    Text(String),
    Heading(String),
    List(Vec<String>),
    Table(Vec<String>, Vec<Vec<String>>),
    /// A table of sentences rather than figures.
    Words(Vec<String>, Vec<Vec<String>>),
    /// Pictures side by side, and the colour and meaning of each entry of their legend.
    Pictures(Vec<Picture>, Vec<(&'static str, String)>),
    Thumbnails(Vec<Picture>, Vec<(&'static str, String)>),
    /// A title, and the text that it unfolds to.
    Code(String, String),
}

pub(crate) struct Picture {
    pub caption: String,
    pub svg: String,
}

impl Block {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub(crate) fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::Table(head.iter().map(|&name| name.into()).collect(), rows.into_iter().collect())
    }

    pub(crate) fn words(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self::Words(head.iter().map(|&name| name.into()).collect(), rows.into_iter().collect())
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Table(_, rows) | Self::Words(_, rows) => rows.is_empty(),
            Self::Pictures(pictures, _) | Self::Thumbnails(pictures, _) => pictures.is_empty(),
            _ => false,
        }
    }

    fn into_value(self) -> Value {
        let small = matches!(self, Self::Thumbnails(..));
        match self {
            Self::Text(text) => context!(text),
            Self::Heading(heading) => context!(heading),
            Self::List(list) => context!(list),
            Self::Table(head, rows) => context!(head, rows),
            Self::Words(head, rows) => context!(head, rows, words => true),
            Self::Code(title, code) => context!(title, code),
            Self::Pictures(pictures, legend) | Self::Thumbnails(pictures, legend) => {
                let picture = |Picture { caption, svg }| context!(caption, svg => Value::from_safe_string(svg));
                let pictures: Vec<_> = pictures.into_iter().map(picture).collect();
                let legend: Vec<_> =
                    legend.into_iter().map(|(colour, meaning)| context!(colour, meaning)).collect();
                context!(pictures, legend, small)
            }
        }
    }
}

/// One page that needs no other file. Sections with nothing to say are left out.
pub(crate) fn render(
    title: &str,
    subtitle: &str,
    (answer, is_clear): (Vec<String>, bool),
    mut sections: Vec<Section>,
) -> String {
    sections.iter_mut().for_each(|section| section.blocks.retain(|block| !block.is_empty()));
    let section = |Section { title, blocks }| {
        let blocks: Vec<_> = blocks.into_iter().map(Block::into_value).collect();
        context!(title, blocks)
    };
    let sections: Vec<_> =
        sections.into_iter().filter(|section| !section.blocks.is_empty()).map(section).collect();
    // The name's ending turns escaping on.
    Environment::new()
        .render_named_str(
            "page.html",
            TEMPLATE,
            context!(title, subtitle, answer, is_clear, sections),
        )
        .expect("the template is part of the program, and is tested")
}
