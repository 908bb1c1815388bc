//! Why a syntax tree does not fit a type, told precisely enough to recover from the error.

use std::fmt;

use super::diagnostic::suggest;
use super::syntax::{Kind, Node};

/// The fields of a struct, or the keywords of an enum.
pub(super) type Names = &'static [&'static str];

/// What a type asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Bool,
    Integer,
    Number,
    Text,
    List,
    Map,
    /// A place on the plan.
    Point,
    Tuple(usize),
    Struct(Names),
    Enum(Names),
    /// A type that takes whatever it finds.
    Any,
}

impl Form {
    /// The plainest value of this form, with blanks for its parts.
    pub fn template(self) -> Node {
        match self {
            Self::Bool => Node::leaf(Kind::Word, false),
            Self::Integer | Self::Number | Self::Any => Node::leaf(Kind::Word, 1),
            Self::Text => Node::leaf(Kind::Text, ""),
            Self::List => Node::leaf(Kind::Square, ""),
            Self::Map => Node::leaf(Kind::Curly, ""),
            Self::Point => Self::Tuple(2).template(),
            Self::Tuple(length) => Node::group(Kind::Round, "", vec![Node::default(); length]),
            Self::Struct(_) => Node::leaf(Kind::Round, ""),
            Self::Enum(variants) => Node::leaf(Kind::Word, variants.first().unwrap_or(&"")),
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("`true` or `false`"),
            Self::Integer => f.write_str("a whole number"),
            Self::Number => f.write_str("a finite number"),
            Self::Text => f.write_str("text in double quotes"),
            Self::List => f.write_str("a list in `[ ]`"),
            Self::Map => f.write_str("a map in `{ }`"),
            Self::Point => f.write_str("a point `(x, y)`"),
            Self::Tuple(1) => f.write_str("one value in `( )`"),
            Self::Tuple(length) => write!(f, "{length} values in `( )`"),
            Self::Struct(fields) => {
                write!(f, "fields such as `({}: …)`", fields.first().unwrap_or(&"name"))
            }
            Self::Enum(variants) => write!(f, "one of `{}`", variants.join("`, `")),
            Self::Any => f.write_str("a value"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error("expected {0}")]
    Expected(Form),
    /// The keyword is right, and what follows it is not.
    #[error("expected {0} after the keyword")]
    Payload(Form),
    #[error("the field `{0}` is missing")]
    Missing(&'static str),
    #[error("unknown field")]
    UnknownField(Names),
    #[error("unknown keyword")]
    UnknownVariant(Names),
    #[error("this is given twice")]
    Repeated,
    #[error("{0}")]
    Other(String),
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Fault {
    pub cause: Cause,
    /// The item indices that lead to the faulty value.
    pub trail: Vec<usize>,
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        let trail = Vec::new();
        Self { cause, trail }
    }
}

impl Fault {
    pub(super) fn within(mut self, index: usize) -> Self {
        self.trail.insert(0, index);
        self
    }

    /// The message and the advice, given the faulty value.
    pub(super) fn explain(&self, node: &Node) -> (String, Option<String>) {
        let cause = &self.cause;
        let key = node.key().unwrap_or_default();
        match cause {
            Cause::UnknownField(known) => (format!("{cause} `{key}`"), Some(suggest(key, known))),
            Cause::UnknownVariant(known) => {
                (format!("{cause} `{}`", node.word), Some(suggest(&node.word, known)))
            }
            Cause::Expected(form) | Cause::Payload(form) => {
                let too_many = node.kind == Kind::Round
                    && match *form {
                        Form::Tuple(length) => node.items.len() > length,
                        Form::Point => node.items.len() > 2,
                        _ => *form == Form::Number && node.items.len() == 2,
                    };
                let help = too_many.then(|| "write decimals with a point, as in 1.5".into());
                (format!("{cause}, found {}", describe(node)), help)
            }
            _ => (cause.to_string(), None),
        }
    }
}

fn describe(node: &Node) -> String {
    let word = &node.word[..node.word.floor_char_boundary(40)];
    match node.kind {
        Kind::Blank => "nothing".into(),
        Kind::Word | Kind::Bare => format!("`{word}`"),
        Kind::Text => format!("the text {word:?}"),
        Kind::Square => "a list".into(),
        Kind::Curly => "a map".into(),
        Kind::Round if node.items.iter().any(|item| item.key.is_some()) => {
            format!("`{word}(…)` with fields")
        }
        Kind::Round if node.items.len() == 1 => format!("`{word}(…)` with one value"),
        Kind::Round => format!("`{word}(…)` with {} values", node.items.len()),
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Cause::Other(message.to_string()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Cause::Missing(field).into()
    }

    fn unknown_field(_: &str, known: Names) -> Self {
        Cause::UnknownField(known).into()
    }
}
