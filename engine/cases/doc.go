// Package cases replays the statements under testdata/cases, and compares Skep's answers with those recorded from Hive.
//
// To run one file:
//
//	go test ./engine/cases -run Cases/language/basics
//
// A case is a statement, a semicolon, a line of four dashes, and the answer up to an empty line. An answer is a
// header of name:type and the rows, with tabs between; or ERROR with the SQLSTATE, the code and the message.
// @DIR@ stands for a scratch copy of the folder named files beside the .case file.
package cases
