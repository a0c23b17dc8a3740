// Package output writes links and crawl records in the command's formats, and reads records back.
// Every writer streams: its memory does not grow with the output.
//
//	output.go     the formats, and the writers' interfaces
//	json.go       jsonl and json
//	csv.go        csv, safe to open in a spreadsheet
//	plain.go      urls and text
//	table.go      the table for terminals
//	parquet.go    parquet
//	columns.go    chosen columns, and their CSV
//	typed.go      their Parquet
//	markdown.go   markdown
//	folder.go     a folder of Markdown files, with its llms.txt
//	printable.go  keeping control characters from a terminal
//	read.go       reading records back from JSON
package output
