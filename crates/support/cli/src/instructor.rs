//! Commands for teaching a class.

use std::{num::NonZero, path::PathBuf};

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum Command {
    /// For instructors: grade a class, and write a gradebook and a feedback page for each student
    Grade(Grade),
    /// For instructors: write the course as a zip for students, without the solutions
    Handout {
        /// The zip to write
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
        /// The lessons to hand out, such as 1-4 [default: all except 0 and 27]
        #[arg(long, value_name = "LESSONS")]
        lessons: Vec<String>,
        /// An assignment's folder, whose lessons and written questions are handed out
        #[arg(long, value_name = "DIR")]
        assignment: Option<PathBuf>,
        /// Let hints point to the line that is wrong, without the edit that fixes it. Written hints stay
        #[arg(long)]
        hints_stop_at_line: bool,
    },
    /// For instructors: write an autograder bundle for Gradescope
    Gradescope {
        /// The zip to write
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
        #[command(flatten)]
        assignment: Assignment,
    },
    /// What a Gradescope bundle runs, for one submission
    #[command(hide = true)]
    Autograde {
        /// The folder that holds `source`, `submission` and `results`
        root: PathBuf,
    },
}

#[derive(Args)]
pub struct Assignment {
    /// The lessons to grade, such as 1-4 [default: all except 0 and 27]
    #[arg(long, value_name = "LESSONS")]
    pub lessons: Vec<String>,
    /// Points for every lesson (5), for some (2=7.5, 3-4=20) or for a step (26/plot=1). Can be
    /// repeated [default: 10]
    #[arg(long, value_name = "[LESSONS[/STEP]=]N")]
    pub points: Vec<String>,
    /// Reuse the secret that the hidden data comes from [default: make one]
    #[arg(long, value_name = "FILE")]
    pub secret: Option<PathBuf>,
}

#[derive(Args)]
pub struct Grade {
    /// A Canvas, Moodle, Blackboard or Brightspace export, zipped or not, or a folder with one
    /// folder, zip or git clone for each student. Without one, what the folder holds is graded again
    pub path: Option<PathBuf>,
    /// The assignment's folder. It keeps every export, your settings and your marks
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub assignment: Assignment,
    /// How many students to grade at a time [default: the number of cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// The assignment's name, on the pages and in the import file [default: Polylings]
    #[arg(long, value_name = "NAME")]
    pub title: Option<String>,
    /// Your platform's gradebook export, Moodle's grading worksheet, or a list with the columns
    /// student, name and group. It comes back filled in
    #[arg(long, value_name = "FILE.csv")]
    pub roster: Option<PathBuf>,
    /// The heading of the roster's column for these grades [default: the title, or Moodle's Grade]
    #[arg(long, value_name = "NAME")]
    pub grade_column: Option<String>,
    /// Add the export although it looks like another assignment's
    #[arg(long, requires = "path")]
    pub same_assignment: bool,
    /// Take back an export, a roster or one upload, by its file name. Can be repeated
    #[arg(long, value_name = "NAME")]
    pub withdraw: Vec<String>,
    /// Undo a `--withdraw`
    #[arg(long, value_name = "NAME")]
    pub restore: Vec<String>,
    /// Go on although the course has changed, so that work which was graded before gets other points
    #[arg(long)]
    pub accept_course_changes: bool,
    /// Let students' code do all that you can do. Only for a machine that you will throw away
    #[arg(long)]
    pub no_sandbox: bool,
}
