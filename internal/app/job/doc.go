// Package job lets a YOINK_… variable or a key in a YAML job file stand for any flag, and reads the file's routes.
// A flag beats a variable, which beats the file.
//
//	apply.go     Apply: which source sets each flag
//	setting.go   a variable's or a key's value, as a flag takes it
//	document.go  reading the file, and advice on YAML's traps
//	node.go      YAML's mappings, lists and scalars, with errors that name the line
//	routes.go    routes and follow
//	fields.go    fields, short and long
//	steps.go     steps
//	login.go     login, and its ${VARIABLE}s
//	json.go      YAML as exact JSON, for user-data
//	suggest.go   did-you-mean
package job
