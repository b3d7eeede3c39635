# Prints USER:DEFINER for each pair of Fortran files where one uses a module that the other defines.
{ $0 = tolower($0) }

$1 == "module" && (NF == 2 || $3 ~ /^!/) { definer[$2] = FILENAME }

/^ *use[ ,:]/ {
	sub(/^ *use *(, *[a-z_]+ *)?(::)? */, "")
	sub(/[^a-z0-9_].*/, "")
	uses[FILENAME, $0] = 1
}

END {
	for (use in uses) {
		split(use, part, SUBSEP)
		if (part[2] in definer && definer[part[2]] != part[1]) print part[1] ":" definer[part[2]]
	}
}
