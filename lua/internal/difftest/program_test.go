package difftest

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// programs mostly respects types, so that a program runs for a while before it
// fails. It avoids what Lua leaves unspecified, such as the length of a table with
// holes, and a bug of the reference: a goto that leaves a <close> variable, to a label
// that ends a block with locals of its own, does not close it. The globals that it
// uses are described in testdata/driver.lua.
var programs = grammar{
	"program": {"$guarded ;; $guarded ;; $statements ;; return $values"},
	"guarded": {
		"emit( pcall( function ( ... ) $function:dots $body $shut end , $values ) )",
		"$declaration",
	},
	"statements": {"$statement", "$statement ;; $statement", "$declaration ;; $statement ;; $statements", "$declaration ;; $statements"},
	"block":      {";; $open $statements $shut ;;"},
	"body":       {";; tick() ;; $statements ;; return $values ;;", ";; tick() ;; $statements ;;"},
	"declaration": {
		"local $new:int = $int $bind",
		"local $new:num , $new:str = $num , $str $bind",
		"local $new:any , $new:any , $new:any = $values $bind",
		"local $new:any $bind",
		"local $new:rec = $rec $bind",
		"local $new:obj = $obj $bind",
		"local $const:int <const> = $int $bind",
		"local $new:any , $const:any <const> = $any , $any $bind",
		"local $const:obj <close> = object( $int ) $bind",
		"local function $new:fun ( $function $new:int , $new:any $bind ) $body $shut end $bind",
		"local $new:fun = $fun $bind",
		"local $new:co = coroutine.create( $fun ) $bind",
	},
	"statement": {
		"emit( $values )", "emit( $values )", "emit( $get:int , $get:num , $get:str , $get:any )",
		"$guarded", "$assignment", "$assignment", "$assignment", "$control", "$control", "$control", "$effect",
	},
	"assignment": {
		"$set:int = $int", "$set:num = $num", "$set:str = $str", "$set:any = $any", "$set:any = $logical",
		"$set:rec = $rec", "$set:fun = $fun",
		"$set:any , $set:any = $values",
		"$set:int , $set:int = $int , $int , $values",
		"$get:rec [ $get:int ] , $set:int , $get:rec .x , $set:rec = $int , $int , $int , $rec",
		"$get:rec .x = $int", "$get:rec [ $key ] = $int", "$get:obj [ $key ] = $any", "$get:obj .x , $get:obj [ 2 ] = $values",
		"function $get:rec :method ( $function $new:int $bind ) $body $shut end",
	},
	"control": {
		"if $any then $block end",
		"if $logical then $block else $block end",
		"if $bool then $block elseif $any then $block elseif $bool then $block end",
		"do $block end",
		"while $bool do $loop tick() $block $shut end",
		"repeat $loop tick() ;; $statements ;; until $bool $shut",
		"for $loop $const:int = $small , $small $bind do tick() $block $shut end",
		"for $loop $const:num = $num , $num , $num $bind do tick() $block $shut end",
		"for $loop $const:num = $bound , $bound , $bound $bind do tick() emit( $get:num ) $shut end",
		"for $loop $new:any , $new:any in pairs{ [ $key ] = $any } $bind do tick() $block $shut end",
		"for $loop $new:int , $new:any in ipairs{ $values } $bind do tick() $block $shut end",
		"for $loop $new:any , $new:any in coroutine.wrap( $fun ) , $int , nil , object( $int ) $bind do tick() $block $shut end",
		"if $bool then $break end", "if $bool then ;; $statement ;; do $break end ;; end", "if $bool then ;; return $values ;; end",
		"do $open if $bool then goto $label end ;; $statements ;; :: $label :: $shut end",
		"do do $open $statements ;; if $bool then ;; goto $label ;; end $shut end ;; do $block end :: $label :: end",
		"do $open :: $label :: tick() ;; $statements ;; if $bool then goto $label end $shut end",
	},
	"effect": {
		"$get:fun ( $int , $values )", "$get:rec :method ( $int )", "$get:obj ( $values )",
		"emit( yield( $values ) )", "emit( coroutine.resume( $get:co , $int , $values ) )", "emit( coroutine.close( $get:co ) )",
		"emit( xpcall( $fun , emit , $int ) )", "if $bool then error( $any , $level ) end", "emit( $mistake )",
	},
	"mistake": {
		"$wrong $arithmetic $wrong", "$wrong $bitwise $wrong", "$wrong .. $wrong .. $wrong", "$wrong $order $wrong",
		"- $wrong", "~ $wrong", "# $get:num", "$wrong .x .y", "$wrong [ $key ] [ 1 ]", "$wrong :missing ( )", "$wrong ( )",
		"{ [ $wrong ] = 1 }", "$get:rec [ $key ] ( )", "$get:str :rep ( $get:rec )", "math.floor( $wrong )",
	},
	"wrong": {"$get:any", "$get:num", "$get:str", "$get:rec", "$get:rec .missing", "undefined", "( $any )", "( 'text' )", "( 1.5 )"},

	"values": {"$any", "$any , $values", "$any , $any", "$dots", "$get:fun ( $int , $any )", "table.unpack{ $int , $str }"},
	"any":    {"$atom", "$atom", "$int", "$num", "$str", "$bool", "$logical", "$rec", "$meta", "( $dots )", "( $get:fun ( $int ) )"},
	"atom":   {"$get:any", "$get:any", "$get:int", "nil", "false", "true", "$integer", "$string"},
	"logical": {
		"$atom or $atom", "$any and $any", "$any or $any", "$any and $any or $any", "( $logical ) and $any",
		"not ( $logical )", "$bool and $bool", "$bool or $any",
	},
	"bool": {
		"$get:int $order $small", "$int $order $int", "$num $order $num", "$float $order $get:num", "$str $order $str",
		"$atom $equality $atom", "( $any ) $equality ( $any )", "$obj $order $operand", "$operand $order $obj", "$obj $equality $obj",
		"not $atom", "not ( $bool )", "( $bool and $bool )", "( $bool or $bool )",
	},
	"int": {
		"$intAtom", "$intAtom", "$int + $int", "$int - $int", "$int * $int", "$int // $divisor", "$int % $divisor", "( $int $bitwise $int )",
		"- $int", "~ $intAtom", "# ( $str )", "# $obj", "( $bool and $int or $int )", "select( '#' , $values )", "( $int )", "$get:rec .x",
	},
	"intAtom":     {"$get:int", "$get:int", "$get:int", "$small", "$integer", "$get:rec [ 1 ]"},
	"num":         {"$get:num", "$float", "$int", "$num $arithmetic $num", "- $num", "( $num ) ^ $exponent", "( $num )", "'10' * $num"},
	"str":         {"$get:str", "$string", "( $str .. $int .. $str ) :sub ( -12 )", "( $float .. $str ) :sub ( 1 , 20 )", "type( $any )"},
	"rec":         {"$get:rec", "{ $int , x = $int , method = $fun , [ $key ] = $int ; $values }", "{ $int , $int , x = $int , }", "setmetatable( { } , $inheritance )"},
	"inheritance": {"{ __index = $get:rec }", "{ __index = $rec , __newindex = $get:rec }", "{ __index = $rec , __newindex = $obj , __name = 'Named' }"},
	"bound":       {"$small", "$small", "$integer", "- $integer", "$float", "- $float", "$integer - 2", "$get:any"},
	"obj":         {"$get:obj", "object( $int )"},
	"meta": {
		"$obj $arithmetic $operand", "$operand $arithmetic $obj", "$obj $bitwise $operand", "$operand $bitwise $obj",
		"$operand .. $obj .. $str .. $operand", "- $obj", "~ $obj", "$obj [ $key ]", "$obj ^ $operand",
	},
	"operand": {"$small", "$float", "$get:int", "$obj"},
	"fun": {
		"$get:fun",
		"function ( $function $new:int $bind ) $body $shut end",
		"function ( $function:dots $new:int $bind , ... ) $body $shut end",
	},
	"key": {"$small", "'x'", "$get:int", "$get:str", "300", "70000", "2.0", "'" + strings.Repeat("long", 11) + "'"},

	"small":      strings.Fields("0 1 2 3 5 -1"),
	"level":      strings.Fields("0 1 2"),
	"divisor":    strings.Fields("1 2 3 7 -1 -3 256"),
	"exponent":   strings.Fields("2 0.5 -1 3 0"),
	"integer":    strings.Fields("0 7 63 64 127 128 255 1000 65536 0x7fffffffffffffff 0x8000000000000000 9007199254740993"),
	"float":      strings.Fields("0.0 1.0 0.5 2.5 0.1 1e15 1e308 0x1p53 0x1p63 3e-5"),
	"string":     strings.Fields(`'' 'a' "b" '10' '0x10' '1e1' [[long]] '\65\n' '\u{e9}'`),
	"arithmetic": strings.Fields("+ - * / // %"),
	"bitwise":    strings.Fields("& | ~ << >>"),
	"order":      strings.Fields("< <= > >="),
	"equality":   strings.Fields("== ~="),
}

var strayWords = strings.Fields(`end do then else until if for in local function return break goto not nil ...
	( ) [ ] { } , ; : :: . = == < > <const> <close> <other> x 1 1x 0x 1e+ 1..2 " ' "\q" "\x" "\300" "\u{" [[ [= --[[ -- @ \ ~`)

// damage removes, repeats or adds a few words.
func damage(random *rand.Rand, words []string) []string {
	for range 1 + random.IntN(2) {
		switch at := random.IntN(len(words)); random.IntN(3) {
		case 0:
			words = slices.Delete(words, at, at+1)
		case 1:
			words = slices.Insert(words, at, pick(random, words))
		default:
			words = slices.Insert(words, at, pick(random, strayWords))
		}
	}
	return words
}
