// This file only keeps ./... from walking node_modules. There is no Go code here.
module frameworks
