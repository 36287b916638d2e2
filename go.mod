module ptxplay

go 1.26
