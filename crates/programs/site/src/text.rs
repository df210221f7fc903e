//! A lesson's page or an appendix as HTML, in sections, with its questions picked out.

mod markdown;
mod maths;

use anyhow::Result;
use checker::{Picture, snapshot};
use course::{Appendix, Course, Lesson, Part};
use plumbing::files;

use crate::answers::Answers;
pub use crate::{frame::Place, question::Question};
use markdown::{Chunk, Pictures};

const PREDICT: &str = "Predict";
const TARGET: &str = "The target";
/// The section that asks about the target, and so would give it away too.
const AFTER_TARGET: &str = "Questions";

pub struct Text {
    pub sections: Vec<Section>,
    place: Place,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    heading: String,
    blocks: Vec<Block>,
}

enum Block {
    Html(String),
    Question(Question),
}

impl Text {
    pub fn read(course: &Course, lesson: &Lesson, place: Place) -> Result<Self> {
        Self::parse(course, lesson, &lesson.read(Part::Page)?, place)
    }

    pub fn parse(course: &Course, lesson: &Lesson, markdown: &str, place: Place) -> Result<Self> {
        let pictures = Pictures {
            page: lesson.path(Part::Page),
            targets: Picture::of_main(&snapshot::cases(lesson, record::MAIN)?, &[]),
        };
        Ok(Self::of(
            markdown::chunks(course, &pictures, markdown, place)?,
            place,
        ))
    }

    pub fn of_appendix(course: &Course, appendix: Appendix) -> Result<Self> {
        let (page, targets) = (course.root.join(appendix.page()), Vec::new());
        let (markdown, place) = (files::read_text(&page)?, Place::Site);
        let chunks = markdown::chunks(course, &Pictures { page, targets }, &markdown, place)?;
        Ok(Self::of(chunks, place))
    }

    fn of(chunks: Vec<Chunk>, place: Place) -> Self {
        let (mut sections, mut section) = (Vec::new(), Section::default());
        for chunk in chunks {
            match (chunk, section.blocks.last_mut()) {
                (Chunk::Heading { title, html }, _) => {
                    sections.push(std::mem::take(&mut section));
                    (section.title, section.heading) = (title, html);
                }
                (Chunk::Prompt(prompt), _) => section.blocks.push(Block::Question(Question {
                    prompt,
                    choices: Vec::new(),
                })),
                (Chunk::Fold(choice), Some(Block::Question(question))) => {
                    question.choices.push(choice)
                }
                (Chunk::Fold(fold), _) => section.blocks.push(Block::Html(fold.html(""))),
                (Chunk::Html(html), Some(Block::Question(question)))
                    if question.choices.is_empty() =>
                {
                    question.prompt += &html;
                }
                (Chunk::Html(html), _) => section.blocks.push(Block::Html(html)),
            }
        }
        sections.push(section);
        Self { sections, place }
    }

    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.sections.iter().flat_map(Section::questions)
    }

    /// The section with the plots that the questions are about, without its heading.
    pub fn target(&self) -> String {
        let target = self.sections.iter().find(|section| section.title == TARGET);
        target.map_or(String::new(), |section| section.body(&Answers::default()))
    }

    /// The target and its questions are folded until the prediction has been answered or skipped.
    /// Until then the fold has the class `waiting`, by which the site hides the learner's results too.
    pub fn html(&self, answers: &Answers) -> String {
        let whole = |sections: &[Section]| -> String {
            let each = sections.iter();
            each.map(|it| it.heading.clone() + &it.body(answers))
                .collect()
        };
        let is_target = |section: &Section| section.title == TARGET;
        let start = self.sections.iter().position(is_target).unwrap_or_default();
        let (before, rest) = self.sections.split_at(start);
        let predict = before.iter().find(|section| section.title == PREDICT);
        let Some(prediction) = predict.and_then(|it| it.questions().last()) else {
            return whole(&self.sections);
        };
        let asks_about_it = rest.get(1).is_some_and(|it| it.title == AFTER_TARGET);
        let (hidden, after) = rest.split_at(1 + usize::from(asks_about_it));
        let settled = answers.skipped || answers.questions.contains_key(&prediction.id());
        format!(
            "{}<details class=\"target{}\" data-after=\"{}\"{}><summary>{}<span>{}</span></summary>{}{}</details>{}",
            whole(before),
            if settled { "" } else { " waiting" },
            prediction.id(),
            if settled { " open" } else { "" },
            hidden[0].heading,
            match self.place {
                Place::Site => "Answer the prediction to see it, or click to skip.",
                Place::Report => "Make your prediction, then click to see it.",
            },
            hidden[0].body(answers),
            whole(&hidden[1..]),
            whole(after),
        )
    }
}

impl Section {
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Question(question) => Some(question),
            Block::Html(_) => None,
        })
    }

    fn body(&self, answers: &Answers) -> String {
        let html = |block: &Block| match block {
            Block::Html(html) => html.clone(),
            Block::Question(question) => {
                question.html(answers.questions.get(&question.id()).map(|it| &it.tried))
            }
        };
        self.blocks.iter().map(html).collect()
    }
}
