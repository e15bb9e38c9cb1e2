package difftest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// TestHotLoops runs loops long enough to be compiled, which meet new types, metatables and
// upvalues on the way.
func TestHotLoops(t *testing.T) {
	all := compareSome(t, "heat", *caseCount/8, func(random *rand.Rand) string { return tidy(expand(random, hotPrograms, "program")) })
	finished := 0
	for _, transcript := range all {
		if strings.HasPrefix(transcript, "true") {
			finished++
		}
	}
	assert.Greater(t, finished, len(all)/2, "most first loops should run to their ends")
}

// hotPrograms seldom fails, and never leaves a hole in a list. Its globals are described in testdata/driver.lua.
var hotPrograms = grammar{
	"program": {
		"$outer ;; $outer ;; $outer ;; $helper ;; $helper ;; local function run ( ... ) $function:dots $declaration ;; $declaration ;; " +
			"$hot ;; return $get:int , $get:num , $get:any , $get:vec .x $shut end ;; " +
			"for round = 1 , 3 do emit( pcall( run , round , $small ) ) emit( seen( ) , $get:int , $get:num , $get:str ) $upset end",
	},
	"outer": {"$declaration", "$declaration ;; $declaration", "$helper"},
	"helper": {
		"local function $new:fun ( $function $new:int , $new:num $bind ) return $num $shut end $bind",
		"local function $new:fun ( $function $new:int , $new:num $bind ) ;; $statements ;; return $num , $any $shut end $bind",
		"local function $new:fun ( $function:dots $new:int $bind , ... ) ;; $statement ;; return select( '#' , ... ) + $int , ... $shut end $bind",
		"local function $new:fun ( $function $new:int $bind ) if $bool then return $num , 1 end ;; return $get:fun ( $int , $num ) $shut end $bind",
		"local function $label ( n , ... ) if n <= 0 then return ... end ;; return $label ( n - 1 , n , ... ) end ;; " +
			"local function $new:fun ( a , b ) return $label ( a % 6 , b ) end $bind",
		"local function $label ( n , ... ) if n <= 0 then return 1 , ... end ;; return n , $label ( n - 1 , ... ) end ;; " +
			"local function $new:fun ( a , ... ) return $label ( a % 3 , ... ) end $bind",
		"local function $new:maker ( $function $new:num $bind ) return $vec $shut end $bind",
		"local function $label ( n , x ) if n <= 0 then return x end ;; return 1 + $label ( n - 1 , x ) end ;; " +
			"local function $new:fun ( a , b ) return $label ( a % 4 , b ) end $bind",
		"local function $label ( n , x ) if n <= 0 then return x end ;; return $label ( n - 1 , x + 1 ) end ;; " +
			"local function $new:fun ( a , b ) return $label ( a % 4 , b ) end $bind",
	},
	"hot": {
		"for $loop $const:int = 1 , 340 $bind do step = step + 1 ;; $body $shut end",
		"for $loop $const:int = 700 , 1 , -2 $bind do step = step + 1 ;; $body $shut end",
		"for $loop $const:num = 0 , 85 , 0.25 $bind do step = step + 1 ;; $body $shut end",
		"do local $label = 0 ;; while $label < 340 do $loop $label = $label + 1 ;; step = step + 1 ;; $body $shut end end",
		"for $loop $const:int , $new:int in ipairs( long ) $bind do step = step + 1 ;; $body $shut end",
		"for _ = 1 , 340 do step = step + 1 ;; see( pcall( function ( $function ) $body $shut end ) ) end",
		"for _ in coroutine.wrap( function ( $function ) for _ = 1 , 340 do step = step + 1 ;; $statements ;; coroutine.yield( 1 ) ;; $statement end $shut end ) " +
			"do $block end",
	},
	"body":       {"$statements ;; $statements ;; if $sometimes then $upset end ;; $statements"},
	"sometimes":  {"step == 320", "step == 333", "step == 500", "step > 650", "step % 97 == 0", "step % 5 == 0", "step > 310 and step % 2 == 0"},
	"statements": {"$statement", "$statement ;; $statement", "$declaration ;; $statement", "$declaration ;; $statement ;; $statements"},
	"block":      {";; $open $statements $shut ;;"},
	"declaration": {
		"local $new:int = $int $bind", "local $new:num = $num $bind", "local $new:num = $small $bind", "local $new:any = $any $bind",
		"local $new:vec = $vec $bind", "local $new:vec = $vec $bind", "local $new:str = $str $bind",
		"local $new:list = { $int , $int , $int , $int } $bind", "local $new:map = { } $bind", "local $new:map = { a = $num , b = $any } $bind",
		"local $new:num , $new:any , $new:any = $get:fun ( $int , $num ) $bind",
		"local $new:fun = function ( $function $new:int , $new:num $bind ) ;; $assignment ;; return $num $shut end $bind",
	},
	"statement": {
		"see( $any )", "see( $num )", "see( $get:int ) see( $get:num ) see( $get:any )", "see( $get:vec .x )", "see( $bool )",
		"$assignment", "$assignment", "$assignment", "$assignment", "$control", "$control", "$effect",
	},
	"assignment": {
		"$set:int = $int", "$set:num = $num", "$set:num = $get:num + $num", "$set:any = $any", "$set:str = $str", "$set:vec = $vec",
		"$set:vec = $get:vec + $vec", "$set:int , $set:int = $get:int , $get:int", "$set:num , $set:any = $get:fun ( $int , $num )",
		"$get:vec .x = $num", "$get:vec .y = $get:vec .x", "$get:vec .extra = $any", "$get:list [ $index ] = $int",
		"$get:map [ $key ] = $any", "$get:map .a = $any", "$get:map .c = $vec", "$get:map [ $key ] = nil", "proxy [ $key ] = $int",
	},
	"control": {
		"if $bool then $block end", "if $any then $block else $block end", "if $bool then $block elseif $bool then $block else $block end",
		"for $loop $const:int = $small , $get:int % 4 $bind do $block $shut end",
		"for $loop $const:int = $small , $small , $divisor $bind do $block $shut end",
		"for $loop $const:int = 1 , $float % 3 $bind do $block if $bool then $break end $shut end",
		"for $loop $new:int , $new:int in ipairs{ $int , $int } $bind do $block $shut end",
		"for $loop $new:int , $new:int in ipairs( $get:list ) $bind do see( $get:int ) $shut end",
		"for $loop $new:int , $new:int in upTo , $small , 0 $bind do $block $shut end",
		"do local $label = 0 for k , v in pairs( $get:map ) do $label = $label + digest( k ) * digest( v ) end see( $label ) end",
		"do local $label = 0 repeat $loop $label = $label + 1 ;; $statements ;; until $label > 1 or $bool $shut end",
		"do $open if $bool then goto $label end ;; $statements ;; :: $label :: $shut end",
		"do local _ <close> = closer $block end",
		"for $loop $new:int , $new:int in utf8.codes( $str .. 'é.' .. $str , $bool ) $bind do see( $get:int ) $shut end",
		"do local $label = { } for k = 1 , $length do $label [ k ] = $int end see( # $label , $label [ step % 20 ] ) end",
	},
	"effect": {
		"see( $get:fun ( $int , $num ) )", "$get:vec :move ( $num )", "see( select( 2 , pcall( $get:fun , $int , $num ) ) )",
		"see( pcall( function ( $function ) if $sometimes then error( $any ) end ;; return $get:any + 1 $shut end ) )",
		"table.insert( $get:list , $int )", "do local l = $get:list l [ # l + 1 ] = $int end",
		"do local l = $get:list if # l > 4 then see( table.remove( l ) ) end end",
		"see( # { $int , $get:fun ( $int , 1 ) , 2 } )", "see( select( '#' , $dots ) )", "see( ( $dots ) )", "see( table.unpack{ $int , $num } )", "see( table.unpack( $get:list ) )",
		"see( chain [ step % 5 ] )", "do local node = { value = $any , next = $any } see( node .value , node .next ) $set:map = node end",
		"see( where( ) )", "see( variable( $small % 3 + 1 ) )",
	},
	"upset": {
		"$set:num = $float", "$set:num = $integer", "$set:int = $integer", "$set:any = $vec", "$set:vec = $vec", "$set:fun = fun",
		"$get:vec .x = $float", "$get:vec .x = $integer", "$get:vec .y = nil", "setmetatable( $get:vec , $class )",
		"$class .sum = function ( v ) return $small end", "$class .__add = function ( a , b ) return b end",
		"$class .__index = function ( _ , k ) return Point [ k ] end", "$class .__newindex = function ( t , k , v ) see( k ) rawset( t , k , v ) end",
		"$class .__eq = function ( ) return step % 2 == 0 end", "$class [ 'k' .. step ] = 1", "$class .y = $num",
		"setmetatable( $get:map , { __index = { a = $any , $int } } )", "setmetatable( $get:map , { __index = proxy } )",
		"setmetatable( $get:list , { __len = function ( ) return 4 end } )", "$get:list .name = 1",
		"setmetatable( $get:list , $class )", "setmetatable( $get:list , { __index = { [ 5 ] = 1 } } )", "$class [ 5 ] = 7",
		"setUpvalue( $get:fun , $small )", "setVariable( $small % 3 + 1 )", "math.floor , math.abs = math.ceil , math.abs",
		"type = function ( v ) return 'other' end", "collectgarbage( 'step' )",
	},
	"class": {"Point", "Point", "Derived"},

	"any": {
		"$get:any", "$get:any", "nil", "false", "$int", "$num", "$str", "$bool", "$get:vec", "$get:map [ $key ]", "$get:map .a", "$get:map .b",
		"( $get:any or $any )", "( $bool and $any or $any )", "$get:vec .extra", "rawget( $get:map , $key )", "math.type( $num )",
		"$get:str :byte ( $small )", "( getmetatable( $get:vec ) == Point )",
	},
	"bool": {
		"$get:int $order $small", "$int $order $int", "$num $order $num", "$float $order $get:num", "$str $order $str",
		"$get:any $equality $get:any", "( $any ) $equality ( $any )", "$num $equality $num", "$str $equality $string", "$get:any $equality nil",
		"$get:vec $order $vec", "$get:vec $equality $get:vec", "not $get:any", "( $bool and $bool )", "( $bool or $bool )",
		"type( $any ) == 'number'", "( $sometimes )",
	},
	"int": {
		"$get:int", "$get:int", "$get:int", "$small", "$integer", "step", "$int + $int", "$int - $int", "$int * $int", "( $int ) // $divisor",
		"( $int ) % $divisor", "( $int ) % ( $get:int | 1 )", "( $int ) // ( $get:int | 1 )", "( $int $bitwise $int )", "( $int $bitwise $small )",
		"- $get:int", "~ $get:int", "# $get:str", "# $get:list", "$get:list [ $index ]", "( $bool and $int or $int )", "proxy [ $key ]",
		"math.floor( step * $fraction )", "math.ceil( $small * $fraction )", "math.abs( $int )", "math.min( $int , $int )", "( step * 2.0 | 0 )",
	},
	"num": {
		"$get:num", "$get:num", "$float", "$int", "$num + $num", "$num - $num", "$num * $fraction", "( $num ) / $divisor", "- $get:num",
		"( $num ) % $modulus", "( $num ) // $fraction", "( $num ) ^ 2", "$get:vec .x", "$get:vec .y", "( $vec ) :sum ( )", "$get:vec ( $num )", "# $get:vec",
		"( $get:fun ( $int , $num ) )", "math.max( $num , $num )", "math.min( $num , $num , $num )", "math.abs( $num )", "math.floor( $num )",
		"math.sqrt( math.abs( $num ) )", "( $bool and $num or $num )", "select( step % 2 + 1 , $num , $num ) + 0",
	},
	"vec": {
		"$get:vec", "$get:vec", "point( $num , $num )", "setmetatable( { x = $num } , $class )", "( $vec + $vec )", "( $vec * $fraction )",
		"( $fraction * $get:vec )", "( - $get:vec )", "$get:maker ( $num )", "( $bool and $vec or $vec )", "grown( $num )",
	},
	"str": {
		"$get:str", "$string", "( $get:str .. $int ) :sub ( -9 )", "$get:str :sub ( $small , $small )", "( 'abcdef' ) :sub ( step % 8 , step % 8 )",
		"string.char( step % 3 + 97 )", "type( $any )", "( 'k' .. step % 3 )",
	},
	"key":    {"'a'", "'b'", "'k1'", "$small", "step % 7", "step % 300 * 3", "$str", "2.0", "0.5", "true", "Point"},
	"length": {"3", "9", "step % 19", "step // 20 % 19"},
	"index":  {"1", "2", "4", "step % 4 + 1", "$get:int % 4 + 1", "3.0"},

	"small":    strings.Fields("0 1 2 3 5 -1"),
	"divisor":  strings.Fields("1 2 3 7 10 -1 -3 256 1000003 0x7fffffffffffffff"),
	"fraction": strings.Fields("0.5 0.1 -1.5 3.0"),
	"modulus":  strings.Fields("1.0 0.25 360.0 6.283 -2.0 7"),
	"integer":  strings.Fields("0 7 -64 255 65536 0x7fffffffffffffff 0x8000000000000000 9007199254740993"),
	"float":    strings.Fields("0.0 1.0 0.5 2.5 0.1 -3.75 1e15 1e308 0x1p53 0x1p63"),
	"string":   strings.Fields(`'' 'a' 'b' 'k1' 'number' 'abcdefghi'`),
	"bitwise":  strings.Fields("& | ~ << >>"),
	"order":    strings.Fields("< <= > >="),
	"equality": strings.Fields("== ~="),
}
