// Command bench times Thinwall beside its peers, and then each of its features. It prints
// Markdown tables, and needs Linux. docs/performance.md explains the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"
)

// suites run in this order. -run picks among their cases, which are named suite/case.
var suites = []struct {
	name string
	run  func(*lab) error
}{
	{"serve", compareServers},
	{"outcomes", compareOutcomes},
	{"train", compareTraining},
	{"published", compareMethods},
	{"published", compareNumPy},
	{"latency", timeUnderLoad},
	{"start", timeStarts},
	{"call", timeCalls},
	{"scale", timeGrowth},
	{"job", timeJobs},
}

type settings struct {
	cases    *regexp.Regexp
	rounds   int
	seed     uint64
	binary   string
	campaign string
	// These are folders of real tables.
	data, sets string
}

func main() {
	log.SetFlags(0)
	s := settings{cases: regexp.MustCompile("")}
	pick := func(pattern string) (err error) {
		s.cases, err = regexp.Compile(pattern)
		return err
	}
	flag.Func("run", "a regular expression that picks cases, such as serve/, train/energy or scale/identify", pick)
	flag.IntVar(&s.rounds, "rounds", 5, "rounds that a median is taken over")
	flag.Uint64Var(&s.seed, "seed", 1, "seed of every input")
	flag.StringVar(&s.binary, "binary", "",
		"the thinwall program to time (default: built from this tree); the races with NumPy always time this tree")
	flag.StringVar(&s.campaign, "campaign", "",
		"a campaign's folder to train impact models on (default: a small one is simulated)")
	flag.StringVar(&s.data, "data", "../shared/data", "the folder of the reference data")
	flag.StringVar(&s.sets, "sets", "build/sets", "the folder that tools/weld-accuracy/peers/export.py wrote")
	flag.Parse()
	if err := run(s); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(s settings) error {
	if s.rounds < 1 {
		return fmt.Errorf("-rounds must be 1 or more, not %d", s.rounds)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	l, err := openLab(ctx, s)
	if err != nil {
		return err
	}
	defer l.close()
	for _, suite := range suites {
		l.suite = suite.name
		err := suite.run(l)
		l.stopServers()
		if err != nil {
			return fmt.Errorf("%s: %w", suite.name, err)
		}
	}
	if l.report.tables == 0 && l.report.lacking == nil {
		return fmt.Errorf("no case matches %q", s.cases)
	}
	l.report.printTargets()
	return nil
}
