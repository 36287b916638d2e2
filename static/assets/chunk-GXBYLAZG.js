var s=new Intl.NumberFormat("en").format;function o(t,r){return`${s(t)} ${r}${t===1?"":"s"}`}function g(t,r){let l=new Set(t.split(`
`)),n=r.split(`
`).filter(e=>e.trim().length>1);return n.filter(e=>l.has(e)).length*2>=n.length}var i=8;function h(t,r){let l=Math.min(t.length,r.length),[n,e]=[0,0];for(;n<l&&t[n]===r[n];)n++;for(;n+e<l&&t.at(-1-e)===r.at(-1-e);)e++;return t.length-n-e>Math.max(t.length/2,i)}export{s as a,o as b,g as c,h as d};
