export const story = "Marginalia sells books that do not exist, so that a crawler has something to read.";
