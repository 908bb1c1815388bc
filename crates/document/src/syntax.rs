//! RON as a tree that remembers where each value was written, and the comments around it.

use std::ops::Range;
use std::sync::Arc;

/// A text that values come from: a file, a shipped scene or a command-line argument.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Where something was written. Two syntax trees are equal wherever they were written.
#[derive(Clone, Debug, Default)]
pub struct Span(pub Option<(Arc<Source>, Range<usize>)>);

impl PartialEq for Span {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    /// A value yet to be filled in.
    #[default]
    Blank,
    /// A number or a keyword.
    Word,
    /// A word from the command line, which also serves as a string.
    Bare,
    /// A string.
    Text,
    /// `(…)` or `Tag(…)`.
    Round,
    /// `[…]`.
    Square,
    /// `{…}`.
    Curly,
}

/// The name of a field, or a key of a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub quoted: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments {
    /// The lines above a value. An empty one is a blank line.
    pub above: Vec<String>,
    /// What follows it on its line.
    pub beside: Vec<String>,
    /// The lines before its closing bracket.
    pub inside: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub key: Option<Key>,
    pub kind: Kind,
    /// A word as written, a string's contents, or the tag before round brackets.
    pub word: String,
    pub items: Vec<Node>,
    pub span: Span,
    pub comments: Option<Box<Comments>>,
}

/// Whether two names are the same but for letter case.
pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    let lower = |name| str::chars(name).flat_map(char::to_lowercase);
    lower(a).eq(lower(b))
}

impl Node {
    pub fn leaf(kind: Kind, word: impl ToString) -> Self {
        Self { kind, word: word.to_string(), ..Self::default() }
    }

    pub fn group(kind: Kind, tag: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self { items: items.into_iter().collect(), ..Self::leaf(kind, tag) }
    }

    /// This value as a field.
    pub fn keyed(mut self, name: &str) -> Self {
        self.key = Some(Key { name: name.into(), quoted: false, span: self.span.clone() });
        self
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Round | Kind::Square | Kind::Curly)
    }

    /// Whether this is a struct or a map, perhaps an empty one.
    pub fn has_fields(&self) -> bool {
        matches!(self.kind, Kind::Round | Kind::Curly)
            && self.items.iter().all(|item| item.key.is_some())
    }

    pub fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Bare | Kind::Round)
            && self.word.eq_ignore_ascii_case(keyword)
    }

    pub fn text(&self) -> Option<&str> {
        matches!(self.kind, Kind::Text | Kind::Bare).then_some(&self.word)
    }

    /// The value in `Tag(value)`.
    pub fn only_item(&self) -> Option<&Self> {
        match &self.items[..] {
            [item] if self.kind == Kind::Round && item.key.is_none() => Some(item),
            _ => None,
        }
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.items.iter().position(|item| item.key().is_some_and(|key| same_name(key, field)))
    }

    pub fn field(&self, field: &str) -> Option<&Self> {
        self.position(field).map(|index| &self.items[index])
    }

    pub fn take(&mut self, field: &str) -> Option<Self> {
        self.position(field).map(|index| self.items.remove(index))
    }

    /// A field, added as a blank if it is absent.
    pub fn entry(&mut self, field: &str) -> &mut Self {
        let index = self.position(field).unwrap_or_else(|| {
            let blank = Self { span: self.span.clone(), ..Self::default() };
            self.items.push(blank.keyed(field));
            self.items.len() - 1
        });
        &mut self.items[index]
    }

    /// What picks this item from its list.
    pub fn name(&self) -> Option<&str> {
        match self.only_item() {
            Some(inner) => inner.name(),
            None => self.field("name")?.text(),
        }
    }

    /// Takes another value, and keeps its own key and comments.
    pub fn assign(&mut self, value: Self) {
        *self = Self {
            key: self.key.take(),
            comments: self.comments.take().or(value.comments),
            ..value
        };
    }

    /// The value reached by a trail of item indices.
    pub fn at(&self, trail: &[usize]) -> Option<&Self> {
        trail.iter().try_fold(self, |node, &i| node.items.get(i))
    }

    pub fn at_mut(&mut self, trail: &[usize]) -> Option<&mut Self> {
        trail.iter().try_fold(self, |node, &i| node.items.get_mut(i))
    }

    /// Follows fields and indices as far as they are written out. `Tag(…)` round a group takes no step.
    pub fn trail_through(&self, steps: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
        let mut trail = Vec::new();
        let mut node = self;
        for step in steps {
            let wrapped = node.only_item().filter(|inner| inner.is_group());
            node = wrapped.unwrap_or(node);
            let index = step.as_ref().parse().ok().filter(|&index| index < node.items.len());
            let field = (node.kind != Kind::Square).then(|| node.position(step.as_ref())).flatten();
            let Some(index) = field.or(index) else {
                break;
            };
            trail.extend(wrapped.map(|_| 0));
            trail.push(index);
            node = &node.items[index];
        }
        trail
    }

    /// The fields and indices of a trail, which also hold in a syntax tree whose fields are in another order.
    pub fn steps_of(&self, trail: &[usize]) -> Vec<String> {
        let mut steps = Vec::new();
        let mut node = self;
        for &index in trail {
            let item = &node.items[index];
            if !node.only_item().is_some_and(Self::is_group) {
                steps.push(item.key().map_or_else(|| index.to_string(), Into::into));
            }
            node = item;
        }
        steps
    }

    /// A trail as users write it, with names for the list items that have one.
    pub fn path_of(&self, trail: &[usize]) -> String {
        let mut steps = Vec::new();
        let mut node = self;
        for &index in trail {
            let item = &node.items[index];
            match item.key() {
                Some(key) => steps.push(key.into()),
                None if node.kind == Kind::Square => steps.push(match item.name() {
                    Some(name) if !name.is_empty() => name.into(),
                    _ => index.to_string(),
                }),
                None => {}
            }
            node = item;
        }
        steps.join(".")
    }

    /// Visits this value, then all within it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.items.iter_mut().for_each(|item| item.walk(visit));
    }

    pub fn comments_mut(&mut self) -> &mut Comments {
        self.comments.get_or_insert_default()
    }
}
