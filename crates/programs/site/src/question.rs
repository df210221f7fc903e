//! A question on a lesson's page.

use std::collections::BTreeSet;

use plumbing::Digest;

pub struct Question {
    pub prompt: String,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub summary: String,
    pub explanation: String,
}

/// A question that was only reworded keeps its answers by a comment such as `<!-- id 0123456789ab -->`.
pub fn given_id(html: &str) -> Option<&str> {
    let (id, _) = html.split_once("<!-- id ")?.1.split_once(" -->")?;
    id.bytes().all(|it| it.is_ascii_hexdigit()).then_some(id)
}

impl Question {
    /// Unless the page gives one, it is made from the text, so that an answer is not carried over to
    /// another question. Only the prompt's letters count, since its links and pictures are made anew.
    pub fn id(&self) -> String {
        if let Some(id) = given_id(&self.prompt) {
            return id.into();
        }
        let mut digest = Digest::default();
        let words = self
            .prompt
            .split('<')
            .filter_map(|tagged| tagged.split_once('>'));
        words.for_each(|(_, text)| digest.add(text));
        for choice in &self.choices {
            digest.add(&choice.summary);
        }
        digest.key()[..12].into()
    }

    pub fn html(&self, tried: Option<&BTreeSet<usize>>) -> String {
        let choice = |(i, choice): (usize, &Choice)| {
            let kind = if choice.is_right() { "right" } else { "wrong" };
            choice.html(&match tried.is_some_and(|tried| tried.contains(&i)) {
                true => format!(" class=\"{kind} tried\" open"),
                false => format!(" class=\"{kind}\""),
            })
        };
        let choices: String = self.choices.iter().enumerate().map(choice).collect();
        format!(
            "<div class=\"question\" data-question=\"{}\">{}{choices}</div>",
            self.id(),
            self.prompt
        )
    }
}

impl Choice {
    pub fn is_right(&self) -> bool {
        self.explanation.starts_with("<p>Yes.")
    }

    pub(crate) fn html(&self, attributes: &str) -> String {
        format!(
            "<details{attributes}><summary>{}</summary>{}</details>",
            self.summary, self.explanation
        )
    }
}
