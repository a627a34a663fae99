package verify_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
	"github.com/decant/decant/verify"
)

// frog hops 4 stones forwards or 6 back along a row of 21, and wants to reach one of them.
func frog(target int) *model.System[int] {
	s := model.NewSystem[int]()
	stone := s.Int("the stone", 0, 20, 0)
	for _, hop := range []int{4, -6} {
		s.Action(hop, model.True(), stone.Set(stone.Add(model.Const(hop))))
	}
	s.Goal(stone.In(target))
	return s
}

func ExampleCertificate() {
	ctx := context.Background()
	answer, err := solve.Prove(ctx, frog(7))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Status, "-", answer.Reason)
	var file bytes.Buffer
	if _, err := solve.Certify(ctx, &file, frog(7), answer); err != nil {
		log.Fatal(err)
	}

	for _, target := range []int{7, 2} {
		report, err := verify.Certificate(ctx, frog(target), bytes.NewReader(file.Bytes()))
		if err != nil {
			log.Fatal(err)
		}
		if report.Valid {
			fmt.Println(target, "-", report.Claim)
		} else {
			fmt.Println(target, "-", report.Reason)
		}
	}
	// Output:
	// unsolvable - the stone stays a multiple of 2, and 7 is not
	// 7 - there is no plan of any length
	// 2 - the certificate is for another puzzle, or for other rules
}
