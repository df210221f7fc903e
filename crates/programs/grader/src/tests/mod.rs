//! The grader from exports to import files, with a stand-in for the judge so that nothing is compiled.

mod exports;
mod histories;
mod identity;
mod late_work;
mod layers;
mod marks;
mod platform_grades;
mod refusals;
mod withdrawal;
mod world;
