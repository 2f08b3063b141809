//! The statistics, against outside references, brute force and optimality conditions.

mod adaptive;
mod alignment;
mod estimators;
mod keeping;
mod lab;
mod posterior;
mod published;
mod real_series;
mod session;
mod solvers;
mod sparse;
mod support;
mod transforms;
mod tuning;
mod workspace;
