//! Tests of every form that a result takes.

#[cfg(feature = "html")]
mod browser;
mod evidence;
#[cfg(feature = "html")]
mod html;
mod json;
mod odd_figures;
mod plot;
mod samples;
mod tables;
mod verdict;
