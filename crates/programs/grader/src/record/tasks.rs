//! The lessons that count, and their points.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use course::{Course, Lesson};

use crate::base::{points::Points, text::line};

#[derive(Clone)]
pub struct Task<'a> {
    pub lesson: &'a Lesson,
    pub max: Points,
    /// The steps whose points are set, by name. The other steps share the rest evenly.
    pub fixed: BTreeMap<String, Points>,
}

impl<'a> Task<'a> {
    pub fn new(lesson: &'a Lesson) -> Self {
        Self {
            lesson,
            max: Points::FOR_A_LESSON,
            fixed: BTreeMap::new(),
        }
    }

    /// What each step is worth.
    pub fn shares(&self) -> Vec<Points> {
        let rest = self.max - self.fixed.values().copied().sum();
        let sharing = self.lesson.steps.len() - self.fixed.len();
        let mut shares = (0..sharing).map(|i| rest.share(i, sharing));
        let steps = self.lesson.steps.iter();
        steps
            .filter_map(|step| {
                self.fixed
                    .get(&step.name)
                    .copied()
                    .or_else(|| shares.next())
            })
            .collect()
    }

    /// Applies options such as `5`, `3-4=20` and `26/plot=1`. The narrower ones count over the wider.
    pub fn apply_options(tasks: &mut [Self], course: &Course, options: &[String]) -> Result<()> {
        let mut options: Vec<&String> = options.iter().collect();
        options.sort_by_key(|option| option.contains('='));
        for option in options {
            let (named, points) = option.split_once('=').unwrap_or(("", option));
            let applied = points
                .parse()
                .and_then(|points| Self::set(tasks, course, named, points));
            applied.with_context(|| format!("could not use `--points {}`", line(option)))?;
        }
        Self::settle(tasks)
    }

    /// Sets the points of some lessons, of one of their steps, or with no name of every lesson.
    pub fn set(tasks: &mut [Self], course: &Course, named: &str, points: Points) -> Result<()> {
        if named.is_empty() {
            tasks.iter_mut().for_each(|task| task.max = points);
            return Ok(());
        }
        // A lesson can also be named by the path of its file.
        let is_step = |(lessons, _): &(&str, &str)| course.select(&[lessons]).is_ok();
        let (lessons, step) = named
            .rsplit_once('/')
            .filter(is_step)
            .unwrap_or((named, ""));
        for lesson in course.select(&[lessons])? {
            let task = tasks.iter_mut().find(|task| task.lesson.id == lesson.id);
            let task =
                task.with_context(|| format!("{} is not among the `--lessons`", lesson.id))?;
            if step.is_empty() {
                task.max = points;
                continue;
            }
            let steps: Vec<&str> = lesson.steps.iter().map(|it| &*it.name).collect();
            ensure!(
                steps.contains(&step),
                "the steps of {} are {}",
                lesson.id,
                steps.join(", ")
            );
            task.fixed.insert(step.into(), points);
        }
        Ok(())
    }

    /// A lesson whose steps all have their points set is worth their sum.
    pub fn settle(tasks: &mut [Self]) -> Result<()> {
        for task in tasks {
            let sum: Points = task.fixed.values().copied().sum();
            if task.fixed.len() == task.lesson.steps.len() {
                task.max = sum;
            }
            ensure!(
                sum <= task.max,
                "{} is worth {} points, but {sum} are set for its steps",
                task.lesson.id,
                task.max
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_apply_to_the_lessons_and_steps_that_they_name() {
        let course = Course::find().unwrap();
        let shares = |options: &str| {
            let lessons = course.select(&["1,2,26"]).unwrap();
            let mut tasks: Vec<_> = lessons.into_iter().map(Task::new).collect();
            let options: Vec<String> = options.split(' ').map(Into::into).collect();
            Task::apply_options(&mut tasks, &course, &options).map_err(|it| format!("{it:#}"))?;
            let shares = tasks.iter().flat_map(Task::shares);
            Ok::<_, String>(
                shares
                    .map(|it| it.to_string())
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        assert_eq!(shares("1,26=8 2").unwrap(), "2 2 2 2 0.5 0.5 0.5 0.5 4 4");
        assert_eq!(
            shares("26/plot=1 2/mse=0").unwrap(),
            "2.5 2.5 2.5 2.5 3.34 0 3.33 3.33 1 9"
        );
        assert!(
            shares("26/plot=1 26/predict=30")
                .unwrap()
                .ends_with(" 1 30")
        );
        for (bad, why) in [
            ("4=1", "not among"),
            ("26/plot=11", "11 are set for its steps"),
            ("26/plott=1", "are plot, predict"),
            ("7,5", "two decimals"),
            ("-1", "two decimals"),
            ("1=2,2=3", "two decimals"),
        ] {
            assert!(shares(bad).unwrap_err().contains(why), "{bad}");
        }
    }
}
