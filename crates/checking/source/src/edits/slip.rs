//! The kinds of slip, and the question that points to each.

/// What an edit would mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Operator,
    Comparison,
    Assignment,
    Order,
    Brackets,
    IntegerDivision,
    Surplus,
    MissingTerm,
    OffByOne,
    Bounds,
    Number,
    Value,
    Function,
    MissingCall,
    Shadowing,
    UnusedResult,
    Placement,
    Sequence,
    SurplusStatement,
    MissingStatement,
    Jump,
    Tensors,
}

impl Slip {
    /// It tells the kind of slip, but not the edit.
    pub fn question(self) -> &'static str {
        match self {
            Self::Operator => "Is each operator and sign here the one in the formula?",
            Self::Comparison => {
                "Is this condition true in exactly the right cases, also when both sides are equal?"
            }
            Self::Assignment => {
                "Should this replace the old value, or be combined with it? If combined, by which operator?"
            }
            Self::Order => "Are the things on this line in the right order?",
            Self::Brackets => "What is computed first here? Check the brackets.",
            Self::IntegerDivision => "Are these whole numbers when they are divided?",
            Self::Surplus => "Does everything on this line belong there?",
            Self::MissingTerm => "Is a term or a factor of the formula missing here?",
            Self::OffByOne => "Is a count or an index here off by one?",
            Self::Bounds => {
                "Does this range start and end where it should, and go in the right direction?"
            }
            Self::Number => "Is each number on this line the right one?",
            Self::Value => "Does this line use the right variable or value in each place?",
            Self::Function => "Is this the right function or constant, or only a similar one?",
            Self::MissingCall => "Does something more have to be done to a value here?",
            Self::Shadowing => "Does this change the variable that you mean, or make a new one?",
            Self::UnusedResult => "Where does the result of this line go?",
            Self::Placement => {
                "Does this statement belong inside the loop or the `if`, or outside it?"
            }
            Self::Sequence => "Are this statement and those next to it in the right order?",
            Self::SurplusStatement => "Should this statement be here at all?",
            Self::MissingStatement => {
                "Is a statement missing next to this line? What else has to change here?"
            }
            Self::Jump => "Should the loop end here, or go on to its next iteration?",
            Self::Tensors => {
                "Do the tensors here have the shapes and the type that the call needs?"
            }
        }
    }
}
